package engine

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/hashicorp/go-version"

	"tfmodgen/internal/base/fspath"
	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/locate"
	"tfmodgen/internal/terraform/refs"
	"tfmodgen/internal/walk"
)

// Scope says which of the user's modules a command rewrites, and where their instance keys come from.
type Scope struct {
	Dirs      []string // none means the current directory
	Recursive bool
	States    []string // files; none means each root's own state
}

func (s Scope) dirs() []string {
	if len(s.Dirs) == 0 {
		return []string{"."}
	}
	return s.Dirs
}

// stateSource reads the scope's state files at once, and a root's own state when it is asked for.
func (e *Engine) stateSource(ctx context.Context, scope Scope, warn func(string)) (source refs.StateSource, err error) {
	for _, path := range scope.States {
		text, err := os.ReadFile(path)
		if err != nil {
			return source, fmt.Errorf("--state: %w", err)
		}
		state, err := refs.ParseState(text)
		if err != nil {
			return source, fmt.Errorf("--state %s: %w", path, err)
		}
		source.Given = append(source.Given, state)
	}
	source.Pull = func(dir string) (states []refs.State, err error) {
		e.Progress.Status("Reading the states of " + dir)
		defer func() {
			if err != nil && len(source.Given) == 0 {
				warn("cannot read the state: " + err.Error())
			}
		}()
		workspaces, err := e.CLI.Workspaces(ctx, dir)
		if err != nil {
			return nil, err
		}
		for _, workspace := range workspaces {
			text, err := e.CLI.PullState(ctx, dir, workspace)
			if err != nil {
				return states, err
			}
			state, err := refs.ParseState(text)
			if err != nil {
				return states, err
			}
			states = append(states, state)
		}
		return states, nil
	}
	return source, nil
}

// treeRequest is Request for all the roots of a tree. Where they lock a provider at several
// versions it takes the oldest, since a module accepts only its own version and later ones.
func (e *Engine) treeRequest(
	ctx context.Context, tree *refs.Tree, from Source, selection Selection,
) (request walk.Request, err error) {
	for _, m := range tree.Modules {
		from.spelledIn = append(from.spelledIn, m.Dir)
	}
	if !e.readsDir(from) {
		return e.Request(ctx, from, selection)
	}
	from.Pinned = true
	for i, root := range tree.Roots {
		from.Dir = initialisedDir(root)
		next, err := e.Request(ctx, from, selection)
		if err != nil {
			return request, err
		}
		if i == 0 {
			request = next
			continue
		}
		request.OtherProviders = request.OtherProviders && next.OtherProviders
		for _, provider := range next.Providers {
			j := slices.IndexFunc(request.Providers, func(p *model.Provider) bool { return p.Address == provider.Address })
			if j < 0 {
				request.Providers = append(request.Providers, provider)
			} else if isOlder(provider.Version, request.Providers[j].Version) {
				request.Providers[j] = provider
			}
		}
	}
	return request, nil
}

// initialisedDir gives the module's own directory, or for a child module that of a caller in which init was run.
func initialisedDir(m *refs.Module) string {
	i := slices.IndexFunc(m.Lineage(), func(caller *refs.Module) bool {
		return fspath.IsDir(locate.DataDir(caller.Path))
	})
	if i < 0 || m.MayHaveState {
		return m.Path
	}
	return m.Lineage()[i].Path
}

func isOlder(a, b string) bool {
	first, firstErr := version.NewVersion(a)
	second, secondErr := version.NewVersion(b)
	return cmp.Or(firstErr, secondErr) == nil && first.LessThan(second)
}
