//! Checks the rules of docs/architecture.md that the compiler does not enforce: the order of the folders, no cycle of
//! imports between files, and one meaning for each type's name.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use syn::{Item, UseTree, Visibility};

/// The parts of `src/`, from the lowest layer to the highest. Each may use only those before it.
const ORDER: [&str; 23] = [
    "limits",
    "engine_kind",
    "error",
    "numbers",
    "uniform",
    "platform",
    "memory",
    "rule",
    "cells",
    "world",
    "format",
    "gallery",
    "edit",
    "view",
    "circuit",
    "gpu",
    "engine",
    "analysis",
    "document",
    "playback",
    "render",
    "app",
    "cli",
];

type ModulePath = Vec<String>;

#[derive(Default)]
struct Module {
    types: Vec<String>,
    imports: Vec<ModulePath>,
    /// The items that this module re-exports, keyed by the name that it gives them. A glob's name is empty.
    re_exports: BTreeMap<String, ModulePath>,
}

/// Parses the library as it is built for a desktop and for a browser. Each build leaves out the other's twin modules.
fn builds() -> [BTreeMap<ModulePath, Module>; 2] {
    ["browser", "desktop"].map(modules_without)
}

/// Parses every file of the library, except tests and the modules named `twin`.
fn modules_without(twin: &str) -> BTreeMap<ModulePath, Module> {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut modules = BTreeMap::new();
    let entries = walkdir::WalkDir::new(&source).into_iter().map(Result::unwrap);
    for file in entries.filter(|entry| entry.path().extension().is_some_and(|extension| extension == "rs")) {
        let name = file.path().strip_prefix(&source).unwrap().with_extension("");
        let path: ModulePath =
            name.iter().map(|part| part.to_str().unwrap().to_owned()).filter(|part| part != "mod").collect();
        if path.contains(&twin.into()) {
            continue;
        }
        if ORDER.contains(&path[0].as_str()) && !path.contains(&"tests".into()) {
            let module = parse(&path, &std::fs::read_to_string(file.path()).unwrap(), twin);
            modules.insert(path, module);
        } else {
            assert!(
                ["lib", "main", "testing"].contains(&path[0].as_str()) || path.contains(&"tests".into()),
                "{path:?} has no place"
            );
        }
    }
    modules
}

fn parse(path: &ModulePath, text: &str, twin: &str) -> Module {
    let mut module = Module::default();
    for item in syn::parse_file(text).unwrap().items {
        match item {
            Item::Struct(item) => module.types.push(item.ident.to_string()),
            Item::Enum(item) => module.types.push(item.ident.to_string()),
            Item::Trait(item) => module.types.push(item.ident.to_string()),
            Item::Type(item) => module.types.push(item.ident.to_string()),
            Item::Use(item) => {
                for (name, used) in flatten(&item.tree, Vec::new()) {
                    match (absolute(path, &used).filter(|used| !used.contains(&twin.into())), &item.vis) {
                        (Some(used), Visibility::Inherited) => module.imports.push(used),
                        (Some(used), _) => drop(module.re_exports.insert(name, used)),
                        (None, _) => {}
                    }
                }
            }
            _ => {}
        }
    }
    module
}

/// Lists the items that a `use` tree names, each with its local name and its path as written.
fn flatten(tree: &UseTree, prefix: ModulePath) -> Vec<(String, ModulePath)> {
    let joined = |ident: &syn::Ident| [prefix.clone(), vec![ident.to_string()]].concat();
    match tree {
        UseTree::Path(path) => flatten(&path.tree, joined(&path.ident)),
        UseTree::Name(name) => vec![(name.ident.to_string(), joined(&name.ident))],
        UseTree::Rename(rename) => vec![(rename.rename.to_string(), joined(&rename.ident))],
        UseTree::Glob(_) => vec![(String::new(), prefix)],
        UseTree::Group(group) => group.items.iter().flat_map(|tree| flatten(tree, prefix.clone())).collect(),
    }
}

/// Resolves a path that is used in module `from` to one from the crate's root. Returns `None` for another crate's item.
fn absolute(from: &ModulePath, used: &ModulePath) -> Option<ModulePath> {
    let mut path = ["crate", "self", "super"].contains(&used[0].as_str()).then(|| from.clone())?;
    for part in used {
        match part.as_str() {
            "crate" => path.clear(),
            "super" => drop(path.pop()),
            "self" => {}
            _ => path.push(part.clone()),
        }
    }
    Some(path)
}

/// Finds the file that declares an item, following any re-exports.
fn home<'a>(modules: &'a BTreeMap<ModulePath, Module>, item: &[String]) -> &'a ModulePath {
    let (path, module) = (1..=item.len()).rev().find_map(|length| modules.get_key_value(&item[..length])).unwrap();
    let Some(name) = item.get(path.len()) else { return path };
    let by_glob = module.re_exports.get("").map(|source| [source, &item[path.len()..]].concat());
    module.re_exports.get(name).cloned().or(by_glob).map_or(path, |source| home(modules, &source))
}

#[test]
fn each_folder_uses_only_those_before_it() {
    let rank = |path: &ModulePath| ORDER.iter().position(|folder| *folder == path[0]).unwrap();
    for (path, module) in builds().iter().flatten() {
        for used in module.imports.iter().chain(module.re_exports.values()) {
            assert!(rank(used) <= rank(path), "{path:?} uses {used:?}");
        }
    }
}

#[test]
fn no_files_import_each_other_even_by_way_of_others() {
    builds().iter().for_each(assert_no_cycle);
}

fn assert_no_cycle(modules: &BTreeMap<ModulePath, Module>) {
    let homes = |path: &ModulePath| modules[path].imports.iter().map(|item| home(modules, item)).collect::<Vec<_>>();
    for start in modules.keys() {
        let (mut reached, mut pending) = (BTreeSet::new(), vec![start]);
        while let Some(path) = pending.pop() {
            let used = homes(path);
            assert!(!used.contains(&start), "{start:?} leads to {path:?}, which imports it");
            pending.extend(used.into_iter().filter(|&used| reached.insert(used)));
        }
    }
}

#[test]
fn no_two_types_share_a_name() {
    for modules in builds() {
        let mut homes = BTreeMap::<_, Vec<_>>::new();
        for (path, module) in modules {
            module.types.into_iter().for_each(|name| homes.entry(name).or_default().push(path.join("::")));
        }
        homes.retain(|_, paths| paths.len() > 1);
        assert!(homes.is_empty(), "{homes:?}");
    }
}
