//! The code's shape: layers import one way, and no modules of the outer ones import each other in a circle.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use regex_lite::Regex;

/// A module's or an item's path from the crate's root.
type Name = Vec<String>;
/// For each module, those of its siblings that it, or a module inside it, imports.
type Imports = BTreeMap<Name, BTreeSet<Name>>;

/// Each module's code, without its comments and unit tests.
fn read_modules(folder: &Path, module: &[String], modules: &mut BTreeMap<Name, String>) {
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let stem = path.file_stem().unwrap().to_str().unwrap();
        let name = if matches!(stem, "mod" | "lib") { module.to_vec() } else { [module, &[stem.into()]].concat() };
        if path.is_dir() {
            read_modules(&path, &name, modules);
        } else if path.extension().is_some_and(|ending| ending == "rs") && stem != "tests" {
            let text = std::fs::read_to_string(path).unwrap();
            let code = text.split("#[cfg(test)]\nmod tests").next().unwrap().lines();
            modules
                .insert(name, code.filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n"));
        }
    }
}

/// The paths in a tree such as `a::{b, c::{d, e}}`, which begins in `module`.
fn paths(module: &[String], tree: &str) -> Vec<Name> {
    let (mut found, mut open, mut path) = (Vec::new(), Vec::new(), module.to_vec());
    for token in tree.split_inclusive([':', '{', '}', ',']).chain([","]) {
        match token.trim_end_matches([':', '{', '}', ',']).split_whitespace().next() {
            Some("crate") => path.clear(),
            Some("super") => drop(path.pop()),
            Some("self") | None => {}
            Some(word) => path.push(word.into()),
        }
        if token.ends_with('{') {
            open.push(path.clone());
        } else if token.ends_with([',', '}']) {
            found.push(path);
            open.pop_if(|_| token.ends_with('}'));
            path = open.last().cloned().unwrap_or_default();
        }
    }
    found
}

fn imports() -> Imports {
    let mut modules = BTreeMap::new();
    read_modules(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &[], &mut modules);
    let mention = Regex::new(r"use ((?:crate|super)::[^;]+);|((?:crate|super)(?:::\w+)+)|use (\w+::[^;]+);").unwrap();
    let mentions = |(module, code): (&Name, &String)| -> Vec<(Name, Name)> {
        let trees = mention.captures_iter(code).filter_map(|found| found.iter().skip(1).flatten().next());
        trees.flat_map(|tree| paths(module, tree.as_str())).map(|path| (module.clone(), path)).collect()
    };
    let mentions: Vec<_> = modules.iter().flat_map(mentions).collect();
    // A module passes on what it imports from those inside it.
    let from_inside =
        mentions.iter().filter(|(module, path)| path.starts_with(module) && path.len() > module.len() + 1);
    let origins: BTreeMap<Name, &Name> =
        from_inside.map(|(module, path)| ([module, &path[path.len() - 1..]].concat(), path)).collect();
    let mut imports = Imports::new();
    for (module, path) in &mentions {
        let path = (1..=path.len()).find_map(|length| origins.get(&path[..length]).copied()).unwrap_or(path);
        let shared = module.iter().zip(path).take_while(|(one, other)| one == other).count();
        if let Some((from, to)) = module.get(..=shared).zip(path.get(..=shared).filter(|&to| modules.contains_key(to)))
        {
            imports.entry(from.into()).or_default().insert(to.into());
        }
    }
    imports
}

#[test]
fn each_layer_uses_only_those_before_it() {
    let layers =
        include_str!("../../src/lib.rs").lines().filter_map(|line| line.split_once("mod ")?.1.strip_suffix(';'));
    let (layers, imports): (Vec<_>, _) = (layers.map(|layer| vec![layer.to_owned()]).collect(), imports());
    assert!(imports[&vec!["cli".to_owned()]].contains(&vec!["http".to_owned()]), "the imports were not read");
    for (at, layer) in layers.iter().enumerate() {
        let later: Vec<_> =
            imports.get(layer).into_iter().flatten().filter(|used| !layers[..at].contains(used)).collect();
        assert!(later.is_empty(), "{layer:?} uses {later:?}");
    }
}

#[test]
fn no_modules_of_the_outer_layers_import_each_other_in_a_circle() {
    let imports = imports();
    let reaches_itself = |module: &&Name| {
        let (mut reached, mut next) = (BTreeSet::new(), vec![*module]);
        while let Some(from) = next.pop() {
            next.extend(imports.get(from).into_iter().flatten().filter(|&to| reached.insert(to)));
        }
        reached.contains(module)
    };
    let is_outer = |module: &&Name| ["api", "store", "service", "http", "cli"].contains(&module[0].as_str());
    let circling: Vec<_> =
        imports.keys().filter(is_outer).filter(reaches_itself).map(|module| module.join("::")).collect();
    assert!(circling.is_empty(), "{circling:?}");
}
