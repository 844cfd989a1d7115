//! What the kustomizations of a repository say of its other files.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde_json::Value;

use super::LeftOut;
use crate::input::File;
use crate::input::paths::absolute;

const NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];
const PATCHES: [&str; 3] = ["patches", "patchesStrategicMerge", "patchesJson6902"];

struct Kustomization {
    /// Files, and the folders of other kustomizations.
    resources: Vec<PathBuf>,
    patches: Vec<PathBuf>,
    namespace: Option<String>,
    is_a_component: bool,
    changes: Changes,
}

/// What Kustomize may add to a resource.
#[derive(Clone, Copy, Default)]
pub struct Changes {
    pub fields: bool,
    pub labels: bool,
}

/// By folder.
#[derive(Default)]
pub struct Kustomizations {
    all: BTreeMap<PathBuf, Kustomization>,
    /// Those that list each resource.
    users: HashMap<PathBuf, Vec<PathBuf>>,
}

pub fn is_kustomization(file: &File) -> bool {
    NAMES.iter().any(|name| file.is_called(name))
}

impl Kustomizations {
    pub fn of(files: &[File]) -> Self {
        let mut found = Self::default();
        for file in files.iter().filter(|file| is_kustomization(file)) {
            let value = file.stream.documents.first().and_then(|document| serde_json::from_str(&document.json).ok());
            let value: Value = value.unwrap_or_default();
            let paths = |keys: &[&str]| {
                let items = keys.iter().filter_map(|key| value.get(key)?.as_array()).flatten();
                let names = items.filter_map(|item| item.get("path").unwrap_or(item).as_str());
                names.map(|name| absolute(&file.folder().join(name))).collect::<Vec<_>>()
            };
            let has = |keys: &[&str]| keys.iter().any(|key| value.get(key).is_some());
            let kustomization = Kustomization {
                changes: Changes {
                    fields: has(&PATCHES) || has(&["components", "replacements", "transformers"]),
                    labels: has(&["labels", "commonLabels"]),
                },
                resources: paths(&["resources", "bases", "components"]),
                patches: paths(&PATCHES),
                namespace: value.get("namespace").and_then(Value::as_str).map(String::from),
                is_a_component: value.get("kind").is_some_and(|kind| kind == "Component"),
            };
            for resource in &kustomization.resources {
                found.users.entry(resource.clone()).or_default().push(file.folder().into());
            }
            found.all.insert(file.folder().into(), kustomization);
        }
        found
    }

    /// Leaves out the patches, and puts each resource into the namespace that it is built into.
    pub fn apply(&self, files: &mut [File]) {
        let patches: HashSet<_> = self.all.values().flat_map(|kustomization| &kustomization.patches).collect();
        files.par_iter_mut().filter(|file| !file.is_named).for_each(|file| {
            if self.users.contains_key(&file.place) {
                if let Some(namespace) = self.namespace_of(&file.place) {
                    file.stream.documents.iter_mut().for_each(|document| document.namespace = Some(namespace.into()));
                }
            } else if patches.contains(&file.place) || !is_kustomization(file) && self.is_an_unused_patch(file) {
                file.left_out = Some(LeftOut::KustomizePatch);
                file.stream.documents.clear();
                file.stream.problems.clear();
            }
        });
    }

    /// Whether no other kustomization builds on that of this folder.
    pub fn is_an_overlay(&self, folder: &Path) -> bool {
        self.all.get(folder).is_some_and(|own| !own.is_a_component) && !self.users.contains_key(folder)
    }

    pub fn users_of(&self, place: &Path) -> impl Iterator<Item = &Path> + use<'_> {
        self.users.get(place).into_iter().flatten().map(PathBuf::as_path)
    }

    /// The files and folders that an overlay is built from.
    pub fn resources<'a>(&'a self, overlay: &'a Path) -> BTreeSet<&'a Path> {
        let (mut reached, mut open) = (BTreeSet::new(), vec![overlay]);
        while let Some(folder) = open.pop() {
            let resources = self.all.get(folder).into_iter().flat_map(|kustomization| &kustomization.resources);
            open.extend(resources.map(PathBuf::as_path).filter(|resource| reached.insert(*resource)));
        }
        reached
    }

    /// By any overlay that builds on the file. One whose name says so may be a patch itself, or a test's pattern.
    pub fn changes(&self, file: &File) -> Changes {
        let name = Path::new(file.place.file_name().unwrap_or_default());
        let mut changes = Changes { fields: !file.is_named && has_word(name, &["patch", "assert"]), labels: false };
        let (mut seen, mut open) = (HashSet::new(), Vec::from_iter(self.users_of(&file.place)));
        while let Some(folder) = open.pop() {
            let own = self.all.get(folder).map(|own| own.changes).unwrap_or_default();
            changes = Changes { fields: changes.fields || own.fields, labels: changes.labels || own.labels };
            open.extend(self.users_of(folder).filter(|user| seen.insert(*user)));
        }
        changes
    }

    /// By the first overlay that builds on the file. The bound ends a cycle.
    fn namespace_of(&self, place: &Path) -> Option<&str> {
        let folders = std::iter::successors(self.users_of(place).next(), |folder| self.users_of(folder).next());
        folders.take(100).filter_map(|folder| self.all.get(folder)?.namespace.as_deref()).last()
    }

    fn is_an_unused_patch(&self, file: &File) -> bool {
        let beside = file.place.ancestors().skip(1).take(2).find(|folder| self.all.contains_key(*folder));
        beside
            .and_then(|folder| file.place.strip_prefix(folder).ok())
            .is_some_and(|way| has_word(way, &["patch", "patches"]))
            || file.stream.documents.iter().any(|document| document.json.contains(r#""$patch":"#))
    }
}

fn has_word(path: &Path, words: &[&str]) -> bool {
    path.to_string_lossy().split(|c: char| !c.is_ascii_alphabetic()).any(|word| words.contains(&word))
}
