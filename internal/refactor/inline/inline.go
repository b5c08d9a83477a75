package inline

import (
	"context"
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"tfmodgen/internal/model"
	"tfmodgen/internal/refactor"
	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/refactor/prove"
	"tfmodgen/internal/refactor/secrets"
	"tfmodgen/internal/terraform/addrs"
	"tfmodgen/internal/terraform/refs"
)

// Options say where schemas and states are, and what the result is for.
type Options struct {
	Providers []*model.Provider
	MovedFile string
	// Copy is set if only scanners read the result. It then has no moved blocks, and names the call of each resource.
	Copy *Copy
	// IsInterim is set if the resources move on at once, into other modules. They then do without the comments and
	// the version constraints of the old module, and the directory's own moved blocks stay as they are.
	IsInterim bool
}

// Result is what inlining would do. Nothing is written yet.
type Result struct {
	Inlined []Inlined
	Left    []Left
	Changes []edit.Change
	// Dropped holds the rules of the inlined modules that their resources cannot keep.
	Dropped  []Rule
	Warnings []string
}

// Inlined is a call that becomes resources.
type Inlined struct {
	Call *Call
	// Resources holds the addresses of the new blocks, and Origins the address that each has inside the call.
	Resources []string
	Origins   []addrs.Address
	Moves     []addrs.Move
	// KeysFromState is set if the moves cover only the instances that the state holds.
	KeysFromState bool
}

// Part gives what the proof checks as one, and puts back as one.
func (i Inlined) Part() prove.Part {
	part := prove.Part{Place: i.Call.Block.DefRange, Blocks: []addrs.Address{addrs.Call(i.Call.Block.Name)}}
	for _, resource := range i.Resources {
		part.Blocks = append(part.Blocks, addrs.Parse(resource))
	}
	return part
}

// Left is a call that stays.
type Left struct {
	Call    *Call
	Refusal refactor.Refusal
}

// Inliner plans the inlining of calls. It reads each module once.
type Inliner struct {
	options  Options
	modules  map[string]*module
	secrets  *secrets.Finder
	isSecret map[secretQuestion]bool
}

// New gives an Inliner.
func New(options Options) *Inliner {
	return &Inliner{
		options: options, modules: map[string]*module{},
		secrets: secrets.NewFinder(options.Providers), isSecret: map[secretQuestion]bool{},
	}
}

// Plan works out the new text of the directories. The calls in leave stay, for the reasons given there.
func (in *Inliner) Plan(
	ctx context.Context, dirs []*refs.Module, calls []*Call, leave map[*Call]refactor.Refusal,
) (*Result, error) {
	result := &Result{}
	for _, dir := range dirs {
		own := slices.DeleteFunc(slices.Clone(calls), func(c *Call) bool { return c.In != dir })
		refused := map[*Call]refactor.Refusal{}
		for _, c := range own {
			if refusal, isLeft := leave[c]; isLeft {
				refused[c] = refusal
			}
		}
		// A call that stays changes how the others refer to it, so each refusal needs another pass.
		p := in.newPass(dir, own, refused)
		for !p.run(ctx, refused) {
			p = in.newPass(dir, own, refused)
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if err := p.addTo(result); err != nil {
			return nil, err
		}
		for _, c := range own {
			if refusal, isLeft := refused[c]; isLeft {
				result.Left = append(result.Left, Left{c, refusal})
			}
		}
	}
	return result, nil
}

func place(r hcl.Range) string { return fmt.Sprintf("%s:%d", r.Filename, r.Start.Line) }
