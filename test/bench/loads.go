package main

import (
	"errors"
	"os"
	"path/filepath"
	"time"

	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/toolusageprocessor/toolusageprocessor/internal/eval/labelled"
	"github.com/toolusageprocessor/toolusageprocessor/test/load"
)

const (
	runsPerSecond        = 300
	plainTracesPerSecond = 40_000 / load.SpansPerPlainTrace
	// recordedBytesPerSecond is the rate of the agents load, so that the two can be compared.
	recordedBytesPerSecond = runsPerSecond * 64 << 10
)

// loads maps a load's name to what adds its requests to the traffic. docs/performance.md describes each.
var loads = map[string]func(*traffic) error{
	"agents":            agents(load.Shape{}),
	"open-runs-x10":     agents(load.Shape{Length: 80 * time.Second}),
	"skills-x10":        agents(load.Shape{Agents: 10}),
	"definitions-x10":   agents(load.Shape{Skills: 120}),
	"agents-logs":       contentInLogs(load.Structured),
	"agents-logs-text":  contentInLogs(load.JSONText),
	"prose":             prose,
	"conversations":     conversations(1),
	"conversations-x10": conversations(10),
	"plain":             plain,
	"plain-logs":        plainLogs,
	"mixed":             mixed,
}

func agents(shape load.Shape) func(*traffic) error {
	return func(t *traffic) error {
		// The number of open runs peaks only once the first has ended.
		t.duration = max(t.duration, shape.Length)
		t.manyOpenRuns = shape.Length > 0
		return t.schedule(load.UsualSenders, load.NewGenerator(1).Runs(shape), runsPerSecond, t.addSpans)
	}
}

func plain(t *traffic) error {
	return t.schedule(load.UsualSenders, load.NewGenerator(1).Plain, plainTracesPerSecond, t.addSpans)
}

func mixed(t *traffic) error {
	const senders = 32
	t.connections = senders
	plainSenders := load.UsualSenders
	plainSenders.Count = senders - load.UsualSenders.Count
	err := t.schedule(plainSenders, load.NewGenerator(2).Plain, plainTracesPerSecond, t.addSpans)
	return errors.Join(err, agents(load.Shape{})(t))
}

func plainLogs(t *traffic) error {
	return t.schedule(load.UsualSenders, load.NewGenerator(1).Plain, plainTracesPerSecond, func(due time.Duration, traces ptrace.Traces) error {
		return t.addLogs(due, load.PlainLogs(traces))
	})
}

func contentInLogs(form load.Form) func(*traffic) error {
	return func(t *traffic) error {
		// Spans and logs leave an SDK on separate timers, so each goes first in turn.
		offset := 200 * time.Millisecond
		return t.schedule(load.UsualSenders, load.NewGenerator(1).Runs(load.Shape{}), runsPerSecond, func(due time.Duration, traces ptrace.Traces) error {
			logs := load.MoveContent(traces, form)
			offset = -offset
			return errors.Join(t.addSpans(due, traces), t.addLogs(due+offset, logs))
		})
	}
}

func prose(t *traffic) error {
	data, err := readCorpus("citation")
	if err != nil {
		return err
	}
	t.toFile = true
	generator := load.NewGenerator(1)
	generator.UseSentences(load.Sentences(data.Runs))
	senders := load.UsualSenders
	senders.BatchSpans = 128
	return t.schedule(senders, generator.Runs(load.Shape{}), runsPerSecond, t.addSpans)
}

func conversations(joined int) func(*traffic) error {
	return func(t *traffic) error {
		data, err := readCorpus("conversations")
		if err != nil {
			return err
		}
		t.recorded = true
		played := load.Joined(data.Conversations, joined)
		rate := recordedBytesPerSecond / meanBytes(load.NewGenerator(1).Conversations(played))
		return t.schedule(load.UsualSenders, load.NewGenerator(1).Conversations(played), rate, t.addSpans)
	}
}

func meanBytes(source load.Source) int {
	const samples = 500
	bytes := 0
	for range samples {
		for _, span := range source(time.Now()) {
			bytes += (&ptrace.ProtoMarshaler{}).SpanSize(span)
		}
	}
	return bytes / samples
}

func readCorpus(folder string) (labelled.Data, error) {
	corpus := os.Getenv("TOOLUSAGE_CORPUS")
	if corpus == "" {
		return labelled.Data{}, errors.New("this load needs TOOLUSAGE_CORPUS, the folder that holds " + folder)
	}
	return labelled.ReadDir(filepath.Join(corpus, folder))
}
