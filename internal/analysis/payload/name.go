package payload

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"

	"github.com/toolusageprocessor/toolusageprocessor/internal/stamp"
)

// maxNameChars bounds the names of tools and agents, which become metric labels.
const maxNameChars = 200

// Name returns a copy of the clean name, which keeps no span's memory alive.
func Name(name string) string { return strings.Clone(CleanName(name)) }

// CleanName makes a tool's or agent's name valid UTF-8 of bounded length. A name that is cut
// ends in a hash of the whole, so that two long names stay two. The result may share memory with name.
func CleanName(name string) string {
	name = strings.ToValidUTF8(strings.TrimSpace(name), "")
	if len(name) <= maxNameChars || utf8.RuneCountInString(name) <= maxNameChars {
		return name
	}
	suffix := fmt.Sprintf("~%016x", xxhash.Sum64String(name))
	return stamp.Cut(name, maxNameChars-len(suffix)) + suffix
}

// Start returns a copy of at most limit bytes from the start of text, with no character cut in two.
func Start(text string, limit int) string {
	if len(text) <= limit {
		return strings.Clone(text)
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return strings.Clone(text[:limit])
}

// SameSpelling reports whether two names are one, written once for people and once as an
// identifier, as "Search the web" and search_the_web are.
func SameSpelling(a, b string) bool {
	return a == b || Spelling(a) == Spelling(b)
}

// Spelling returns what is left of a name without its case and separators.
func Spelling(name string) string {
	letters := strings.Map(func(char rune) rune {
		if unicode.IsLetter(char) || unicode.IsDigit(char) {
			return unicode.ToLower(char)
		}
		return -1
	}, name)
	if letters == "" {
		return name
	}
	return letters
}

// generatedID matches a UUID, a long run of hex digits or a ULID, with what joins it to the words around it.
var generatedID = regexp.MustCompile(`[-_ :.#/(\[]*(?:` +
	`[[:xdigit:]]{8}(?:[-_][[:xdigit:]]{4}){3}[-_][[:xdigit:]]{12}|[[:xdigit:]]{24,}|\b0[0-7][0-9A-HJKMNP-TV-Z]{24}\b)[)\]]?`)

// generatedSuffix matches the start of a UUID, or a time in seconds or milliseconds, at the end of a name.
var generatedSuffix = regexp.MustCompile(`(?:^|[-_ :#])(?:[0-9a-f]{8,23}|\d{10}|\d{13})$`)

// randomSuffix matches what may be an id such as OpenAI's, in letters of both cases and digits.
var randomSuffix = regexp.MustCompile(`[-_][0-9A-Za-z]{20,}$`)

// longWord matches letters that are unlikely to come together by chance.
var longWord = regexp.MustCompile(`[a-z]{6}`)

func withoutGeneratedSuffix(name string) string {
	random := randomSuffix.FindString(name)
	if strings.ContainsAny(random, "0123456789") && random != strings.ToLower(random) && !longWord.MatchString(random) {
		return strings.TrimSuffix(name, random)
	}
	suffix := generatedSuffix.FindString(name)
	digits := strings.TrimLeft(suffix, "-_ :#")
	// Eight digits that begin like a year are a date, which is part of the name.
	isDate := len(digits) == len("20060102") && strings.HasPrefix(digits, "20") && !strings.ContainsAny(digits, "abcdef")
	if isDate || !strings.ContainsAny(digits, "0123456789") {
		return name
	}
	return strings.TrimSuffix(name, suffix)
}

// WithoutGeneratedID removes from an agent's name an id that was made up for one instance, since
// each run would otherwise be a new agent. It returns nothing when the rest is no name.
func WithoutGeneratedID(name string) string {
	if !strings.ContainsAny(name, "0123456789") {
		return name
	}
	rest := withoutGeneratedSuffix(generatedID.ReplaceAllString(name, ""))
	if rest == name {
		return name
	}
	rest = strings.Trim(rest, "-_ :.#/")
	switch Spelling(rest) {
	case "agent", "unnamedagent", "chatagent", "asst", "run", "workflow", "workflowbuilder", "crew", "flow", "urnuuid":
		return ""
	}
	return rest
}
