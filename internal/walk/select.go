package walk

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"tfmodgen/internal/base/suggest"
	"tfmodgen/internal/config"
	"tfmodgen/internal/config/blueprint"
	"tfmodgen/internal/model"
	"tfmodgen/internal/provider/schema"
	"tfmodgen/internal/terraform/tfexpr"
)

// Request says which modules to build, and by which rules.
type Request struct {
	Providers []*model.Provider
	// Globs, if there are any, take the place of each provider's Include.
	Globs []config.Glob
	// Exclude is added to each provider's Exclude.
	Exclude []config.Glob
	// Kinds, if there are any, take the place of each provider's Kinds.
	Kinds []schema.Kind
	Rules []*config.Module
	// Blueprints are all those of the configuration. Globs and Exclude choose among them by name.
	Blueprints []*blueprint.Folder
	// WithCallers also selects the blueprints that call one which a glob names, since their modules hold a copy of it.
	WithCallers bool
	// AllProviders is set when Providers are all that Rules were written for,
	// so that a rule which matches none of them is a mistake.
	AllProviders bool
	// OtherProviders is set when the configuration names providers that are not among Providers,
	// so that a glob such as "*" may be meant for those.
	OtherProviders bool
	// Lenient lets globs and rule paths match nothing, as they may in another version of a provider.
	Lenient bool
}

// Select lists the types that the request asks for, by provider, kind and name.
func (r Request) Select() ([]model.Target, error) {
	var all, selected []model.Target
	for _, provider := range r.Providers {
		targets := provider.Targets()
		all = append(all, targets...)
		include := r.Globs
		if len(include) == 0 {
			include = provider.Include
			if err := r.checkGlobs(include, targets, anyKind); err != nil {
				return nil, err
			}
		}
		if err := r.checkGlobs(provider.Exclude, targets, anyKind); err != nil {
			return nil, err
		}
		for _, target := range targets {
			if r.wantsKindOf(target) && (include == nil || config.AnySelects(include, target.Kind, target.Type)) &&
				!config.AnySelects(provider.Exclude, target.Kind, target.Type) && !config.AnyMatches(r.Exclude, target.Type) {
				selected = append(selected, target)
			}
		}
	}
	if err := r.checkGlobs(r.forTypes(r.Globs), all, r.wantsKindOf); err != nil {
		return nil, err
	}
	if err := r.checkGlobs(r.forTypes(r.Exclude), all, anyKind); err != nil {
		return nil, err
	}
	if len(selected)+len(r.SelectBlueprints()) == 0 && !r.Lenient {
		return nil, errors.New("no type is left: the provider has none of these kinds, or all that match are excluded; " +
			"widen --kind, --exclude or their settings in " + config.FileName)
	}
	return selected, nil
}

// SelectBlueprints lists the blueprints that the request asks for. A run for some providers
// passes over one that needs others, unless a glob names it in full.
func (r Request) SelectBlueprints() []*blueprint.Folder {
	return slices.DeleteFunc(slices.Clone(r.Blueprints), func(folder *blueprint.Folder) bool {
		isNamed := slices.ContainsFunc(r.Globs, func(glob config.Glob) bool { return glob.Pattern == folder.Settings.Name })
		isMatched := func(folder *blueprint.Folder) bool { return config.AnyMatches(r.Globs, folder.Settings.Name) }
		isWanted := len(r.Globs) == 0 || isMatched(folder) ||
			r.WithCallers && slices.ContainsFunc(folder.WithCalled(), isMatched)
		return !isWanted || config.AnyMatches(r.Exclude, folder.Settings.Name) ||
			len(r.Kinds) > 0 && !slices.Contains(r.Kinds, schema.Resource) || !r.AllProviders && !isNamed &&
			!hasSchemasFor(folder, r.Providers)
	})
}

// forTypes leaves out the globs that match a blueprint, and so need not match a type.
func (r Request) forTypes(globs []config.Glob) []config.Glob {
	return slices.DeleteFunc(slices.Clone(globs), func(glob config.Glob) bool {
		return slices.ContainsFunc(r.Blueprints, func(folder *blueprint.Folder) bool {
			return glob.Matches(folder.Settings.Name)
		})
	})
}

func (r Request) wantsKindOf(t model.Target) bool {
	if len(r.Kinds) > 0 {
		return slices.Contains(r.Kinds, t.Kind)
	}
	return len(t.Provider.Kinds) == 0 || slices.Contains(t.Provider.Kinds, t.Kind)
}

func anyKind(model.Target) bool { return true }

func (r Request) checkGlobs(globs []config.Glob, targets []model.Target, wanted func(model.Target) bool) error {
	if r.Lenient {
		return nil
	}
	for _, glob := range globs {
		if !slices.ContainsFunc(targets, func(t model.Target) bool { return wanted(t) && glob.Selects(t.Kind, t.Type) }) {
			return noMatch(glob, targets)
		}
	}
	return nil
}

func noMatch(glob config.Glob, targets []model.Target) error {
	advice := " `tfmodgen list` shows the types."
	names := make([]string, len(targets))
	for i, target := range targets {
		names[i] = target.Type
	}
	if i := slices.IndexFunc(names, glob.Matches); i >= 0 {
		advice = fmt.Sprintf(" %s is of kind %q, which is not asked for.", names[i], targets[i].Kind)
	} else if near := suggest.Sentence(strings.NewReplacer("*", "", "?", "").Replace(glob.Pattern), names); near != "" {
		advice = near
	} else if near := suggest.Sentence(glob.Pattern, globsLike(glob.Pattern, names)); near != "" {
		advice = near
	}
	if glob.Range == nil {
		return fmt.Errorf("no type matches %q.%s", glob.Pattern, advice)
	}
	return tfexpr.ErrorAt(*glob.Range, "No such type", "No type matches %q.%s", glob.Pattern, advice)
}

// globsLike cuts names after as many words as a pattern such as aws_s4_* has, to find a near pattern.
func globsLike(pattern string, names []string) []string {
	words := strings.Count(pattern, "_")
	var globs []string
	for _, name := range names {
		if parts := strings.SplitAfter(name, "_"); len(parts) > words {
			globs = append(globs, strings.Join(parts[:words], "")+"*")
		}
	}
	return globs
}

// checkPaths refuses two modules that would share a folder on a file system that ignores letter case.
func checkPaths(targets []model.Target) error {
	folders := map[string]*model.Provider{}
	dirs := make(map[string]model.Target, len(targets))
	for _, target := range targets {
		provider := target.Provider
		if other := folders[strings.ToLower(provider.Folder)]; other != nil && other != provider {
			return fmt.Errorf("the modules of %s and %s would collide in the folder %q; name them apart with two provider "+
				"blocks in %s",
				other.Address, provider.Address, provider.Folder, config.FileName)
		}
		folders[strings.ToLower(provider.Folder)] = provider
		dir := strings.ToLower(target.Dir())
		if other, taken := dirs[dir]; taken {
			return fmt.Errorf("the folders of %s and %s would collide where letter case is ignored; leave one out with "+
				"--exclude", other.Type, target.Type)
		}
		dirs[dir] = target
	}
	return nil
}
