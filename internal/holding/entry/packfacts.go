package entry

import (
	"github.com/toolusageprocessor/toolusageprocessor/internal/analysis/note"
	"github.com/toolusageprocessor/toolusageprocessor/internal/analysis/payload"
)

// TestEveryFieldIsPacked fails when a field of a note is missing here.

func textsOf(f *note.Facts) [14]*string {
	return [...]*string{
		&f.Framework, &f.Service, &f.Name, &f.Owner, &f.CallID, &f.Server, &f.Skill,
		&f.Arguments, &f.Result, &f.Error, &f.Prompt, &f.Output, &f.Said, &f.Version,
	}
}

func flagsOf(f *note.Facts) [16]*bool {
	return [...]*bool{
		&f.Guessed, &f.Turn, &f.Subgraph, &f.Opaque, &f.Failed, &f.Deferred, &f.Blank, &f.ForGood,
		&f.MayWait, &f.ReadOnly, &f.Destructive, &f.ArgumentsCut, &f.ResultCut, &f.Resource, &f.Timing, &f.Borrowed,
	}
}

func (w *writer) facts(f *note.Facts) {
	for _, text := range textsOf(f) {
		w.text(*text)
	}
	for _, flag := range flagsOf(f) {
		w.flag(*flag)
	}
	w.byte(uint8(f.VersionSource))
	w.byte(uint8(f.Layer))
	w.requests(f.Requests)
	w.replies(f.Replies)
	w.members(f.Members)
	w.usage(f.Usage)
	w.link(f.Link)
	hasShared := f.Offer != nil || f.History != nil
	w.flag(hasShared)
	if hasShared {
		w.refer(reference{offer: f.Offer, history: f.History})
	}
}

func (r *reader) facts(f *note.Facts) {
	for _, text := range textsOf(f) {
		*text = r.text()
	}
	for _, flag := range flagsOf(f) {
		*flag = r.flag()
	}
	f.VersionSource = note.VersionSource(r.byte())
	f.Layer = note.Layer(r.byte())
	f.Requests = r.requests()
	f.Replies = r.replies()
	f.Members = r.members()
	f.Usage = r.usage()
	f.Link = r.link()
	hasShared := r.flag()
	if hasShared {
		shared := r.reference()
		f.Offer = shared.offer
		f.History = shared.history
	}
}

func (w *writer) requests(requests []payload.Request) {
	w.count(int64(len(requests)))
	for i := range requests {
		request := &requests[i]
		w.text(request.ID)
		w.text(request.Tool)
		w.text(request.Arguments)
		w.text(request.Server)
		w.flag(request.Hosted)
		w.flag(request.Waits)
	}
}

func (r *reader) requests() []payload.Request {
	requests := make([]payload.Request, r.count())
	for i := range requests {
		request := &requests[i]
		request.ID = r.text()
		request.Tool = r.text()
		request.Arguments = r.text()
		request.Server = r.text()
		request.Hosted = r.flag()
		request.Waits = r.flag()
	}
	return requests
}

func (w *writer) replies(replies []payload.Reply) {
	w.count(int64(len(replies)))
	for _, reply := range replies {
		w.text(reply.ID)
		w.text(reply.Raw)
		w.flag(reply.MayBeOld)
	}
}

func (r *reader) replies() []payload.Reply {
	replies := make([]payload.Reply, r.count())
	for i := range replies {
		reply := &replies[i]
		reply.ID = r.text()
		reply.Raw = r.text()
		reply.MayBeOld = r.flag()
	}
	return replies
}

func (w *writer) members(members []note.Member) {
	w.count(int64(len(members)))
	for _, member := range members {
		w.word(member.ID)
		w.word(member.Tool)
	}
}

func (r *reader) members() []note.Member {
	members := make([]note.Member, r.count())
	for i := range members {
		members[i].ID = r.word()
		members[i].Tool = r.word()
	}
	return members
}

func (w *writer) usage(usage *note.Usage) {
	w.flag(usage != nil)
	if usage == nil {
		return
	}
	w.text(usage.Model)
	w.text(usage.ResponseModel)
	w.text(usage.Provider)
	w.count(usage.InputTokens)
	w.count(usage.CachedTokens)
	w.count(usage.Text.Bytes)
	w.count(usage.Text.Tokens)
	w.flag(usage.HasSystem)
}

func (r *reader) usage() *note.Usage {
	present := r.flag()
	if !present {
		return nil
	}
	usage := &note.Usage{}
	usage.Model = r.text()
	usage.ResponseModel = r.text()
	usage.Provider = r.text()
	usage.InputTokens = r.count()
	usage.CachedTokens = r.count()
	usage.Text.Bytes = r.count()
	usage.Text.Tokens = r.count()
	usage.HasSystem = r.flag()
	return usage
}

func (w *writer) link(link *note.Link) {
	w.flag(link != nil)
	if link == nil {
		return
	}
	w.byte(uint8(link.Subject))
	w.text(link.Request)
	w.text(link.Message)
	w.flag(link.Conversation)
	w.flag(link.Continues)
	w.flag(link.Awaits)
	w.flag(link.Subagent)
}

func (r *reader) link() *note.Link {
	present := r.flag()
	if !present {
		return nil
	}
	link := &note.Link{}
	link.Subject = note.Subject(r.byte())
	link.Request = r.text()
	link.Message = r.text()
	link.Conversation = r.flag()
	link.Continues = r.flag()
	link.Awaits = r.flag()
	link.Subagent = r.flag()
	return link
}
