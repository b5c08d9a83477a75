package releases

import (
	"crypto/ed25519"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"math/rand/v2"
	"strings"
)

// argument is one of a resource type's, with values that all apply.
type argument struct {
	name     string
	required bool
	values   []string
}

type resourceType struct {
	name      string
	arguments []argument
	// always is code that every block of the type has.
	always string
}

var (
	keepers = argument{"keepers", false, []string{`{ k = "a" }`, `{ k = "b" }`}}
	words   = []string{`"x"`, `"y"`, `"z"`}
	types   = []*resourceType{
		{name: "random_pet", arguments: []argument{keepers, {"length", false, []string{"1", "3"}}, {"prefix", false, words}}},
		{name: "random_id", arguments: []argument{keepers, {"byte_length", true, []string{"2", "4"}},
			{"prefix", false, words}}},
		{name: "random_integer", arguments: []argument{
			{"min", true, []string{"1", "2"}}, {"max", true, []string{"8", "9"}}, {"seed", false, words},
		}},
		{name: "random_shuffle", arguments: []argument{{"input", true, []string{`["a", "b"]`, `["c"]`}},
			{"seed", false, words}}},
		// The house rules of a batch are for this one.
		{name: "random_string", arguments: []argument{{"length", true, []string{"6", "7"}},
			{"upper", false, []string{"true", "false"}}}},
		{name: "tls_cert_request", always: privateKey(), arguments: []argument{
			{"dns_names", false, []string{`["a.test"]`, `["b.test"]`}},
			{"subject", false, []string{`[{ common_name = "a" }]`, `[{ common_name = "b", country = "NZ" }]`}},
		}},
	}
)

func privateKey() string {
	der, _ := x509.MarshalPKCS8PrivateKey(ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize)))
	return fmt.Sprintf("  private_key_pem = %q\n", pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der}))
}

type repetition int

const (
	once repetition = iota
	optional
	keyed
)

// setting is what a blueprint decides about one argument. The zero value leaves it open.
type setting struct {
	argument
	written, fallback string
	hidden, demanded  bool
	// lifted is the name of the top-level input that it has been moved to.
	lifted string
	// forbidden is a value that a validation refuses.
	forbidden string
}

func (s *setting) isOpen() bool { return s.written == "" && !s.hidden }

// isPlain reports whether nothing is decided. A block always stays open.
func (s *setting) isPlain() bool {
	return s.isOpen() && s.fallback+s.lifted+s.forbidden == "" && !s.demanded && s.name != "subject"
}

// member is a resource, or a call of another blueprint.
type member struct {
	label    string
	repeats  repetition
	of       *resourceType
	settings []*setting
	called   *blueprint
}

func (m *member) address() string {
	if m.called != nil {
		return "module." + m.label
	}
	return m.of.name + "." + m.label
}

// blueprint has its primary first. It declares one variable and one output itself.
type blueprint struct {
	name             string
	members          []*member
	variable, output string
	variableDefault  string
	moved            string
}

// maker draws everything at random.
type maker struct {
	*rand.Rand
	names int
}

func pick[Item any](r *maker, items []Item) Item { return items[r.IntN(len(items))] }

func (r *maker) chance(percent int) bool { return r.IntN(100) < percent }

// name gives one that is new, and has nothing in common with the others but by chance.
func (r *maker) name() string {
	r.names++
	return fmt.Sprint(pick(r, []string{"web", "log", "key", "net", "job", "dns"}), r.names)
}

func (r *maker) blueprint(name string, mayCall bool) *blueprint {
	b := &blueprint{name: name, variable: r.name(), output: r.name(), variableDefault: pick(r, words)}
	b.members = []*member{r.member(once, types[:4])}
	for range 1 + r.IntN(3) {
		b.members = append(b.members, r.member(repetition(r.IntN(3)), types))
	}
	if mayCall && r.chance(30) {
		called := r.blueprint(name+"_part", false)
		called.members = called.members[:2]
		b.members = append(b.members, &member{label: r.name(), repeats: repetition(r.IntN(3)), called: called})
	}
	return b
}

func (r *maker) member(repeats repetition, among []*resourceType) *member {
	m := &member{label: r.name(), repeats: repeats, of: pick(r, among)}
	for i, argument := range m.of.arguments {
		s := &setting{argument: argument}
		switch {
		case !s.isPlain() || m.of.name == "random_string":
		case i > 0 && r.chance(20):
			s.written = pick(r, s.values)
		case r.chance(20):
			s.fallback = pick(r, s.values)
		}
		m.settings = append(m.settings, s)
	}
	return m
}

// files adds the blueprint's folder, and that of the one that it calls. It gives their blocks for tfmodgen.hcl.
func (b *blueprint) files(files map[string]string) (blocks string) {
	var code, settings, defaults strings.Builder
	var hidden, demanded []string
	for i, m := range b.members {
		if m.called != nil {
			blocks += m.called.files(files)
			fmt.Fprintf(&code, "module %q {\n  source = \"../%s\"\n", m.label, m.called.name)
		} else {
			fmt.Fprintf(&code, "resource %q %q {\n%s", m.of.name, m.label, m.of.always)
		}
		switch m.repeats {
		case optional:
			fmt.Fprintf(&code, "  count = var.%s == null ? 0 : 1\n", m.label)
		case keyed:
			fmt.Fprintf(&code, "  for_each = var.%s\n", m.label)
		}
		for _, s := range m.settings {
			path := s.name
			if i > 0 {
				path = m.label + "." + s.name
			}
			switch {
			case s.written != "":
				fmt.Fprintf(&code, "  %s = %s\n", s.name, s.written)
			case s.lifted != "":
				fmt.Fprintf(&settings, "input %q { from = %q }\n", s.lifted, path)
			case s.fallback != "":
				fmt.Fprintf(&defaults, "  %q = %s\n", path, s.fallback)
			case s.hidden:
				hidden = append(hidden, fmt.Sprintf("%q", path))
			case s.demanded:
				demanded = append(demanded, fmt.Sprintf("%q", path))
			case s.forbidden != "":
				fmt.Fprintf(&settings, "validation %q {\n  condition = var.%s != %s\n  error_message = \"No.\"\n}\n", path, path,
					s.forbidden)
			}
		}
		code.WriteString("}\n")
	}
	fmt.Fprintf(&code, "variable %q {\n  type = string\n  default = %s\n}\n", b.variable, b.variableDefault)
	fmt.Fprintf(&code, "resource \"terraform_data\" \"own\" { input = \"own-${var.%s}\" }\n", b.variable)
	fmt.Fprintf(&code, "output %q { value = \"${%s.id}!\" }\n", b.output, b.members[0].address())
	fmt.Fprintf(&settings, "defaults = {\n%s}\nhide = [%s]\nrequire = [%s]\n",
		defaults.String(), strings.Join(hidden, ", "), strings.Join(demanded, ", "))
	files["blueprints/"+b.name+"/main.tf"] = code.String() + b.moved
	files["blueprints/"+b.name+"/blueprint.hcl"] = settings.String()
	return blocks + fmt.Sprintf("blueprint %q {}\n", b.name)
}
