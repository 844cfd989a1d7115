//! The upstream projects whose release the settings name.

use crate::core::json::Json;
use crate::core::{Node, Release, Report};

pub struct Project {
    pub name: &'static str,
    /// The setting that holds its `version`.
    pub key: &'static str,
    /// The releases that we follow, oldest first.
    pub versions: &'static [&'static str],
    newest: Release,
    /// Stays when a release is added, or settings without a version would change their meaning.
    pub default: Release,
}

pub const KUEUE: Project = Project {
    name: "Kueue",
    key: "kueue",
    versions: &["0.6", "0.10", "0.11", "0.12", "0.13", "0.14", "0.15", "0.16", "0.17", "0.18", "0.19"],
    newest: Release::new(0, 19),
    default: Release::new(0, 19),
};

pub const TRAINER: Project = Project {
    name: "Trainer",
    key: "trainer",
    versions: &["2.0", "2.1", "2.2", "2.3"],
    newest: Release::new(2, 3),
    default: Release::new(2, 3),
};

impl Project {
    pub fn releases(&self) -> impl Iterator<Item = Release> + Clone + use<> {
        self.versions.iter().filter_map(|version| Release::parse(version))
    }

    pub const fn newest(&self) -> Release {
        self.newest
    }

    /// The release that the settings name, if they name one. It may be newer than any that we follow.
    pub fn stated(&self, settings: Node) -> Option<Release> {
        stated_in(settings.json().get(self.key))
    }

    /// The release whose answers we give.
    pub fn release(&self, settings: Node) -> Release {
        self.release_in(settings.json().get(self.key))
    }

    pub(super) fn release_in(&self, config: Json) -> Release {
        stated_in(config).map_or(self.default, |release| release.min(self.newest()))
    }

    pub fn is_ahead(&self, config: Json) -> bool {
        stated_in(config).is_some_and(|release| release > self.newest())
    }

    /// What to tell someone whose release is newer than any that we follow.
    pub fn warning(&self, settings: Node) -> Option<String> {
        let (Self { name, key, .. }, newest) = (self, self.newest());
        let stated = self.stated(settings).filter(|stated| *stated > newest)?;
        Some(format!("{key}.version: {name} {stated} is newer than this batchwarden knows; judging as {newest}"))
    }

    pub fn check_version(&self, version: Node, report: &mut Report) {
        match Release::parse(version.text()) {
            Some(release) if release > self.newest() || self.releases().any(|known| known == release) => {}
            // What is left of 0.10 or 0.20 once YAML has read it as a number, and a template has quoted that.
            _ if matches!(version.text(), "0.1" | "0.2") => {
                let (meant, ours) = (version.text(), self.versions.join(", "));
                report.error(version.invalid(format!("if you mean {meant}0, write it in quotes; use one of {ours}")));
            }
            // The nearest spelling, as 0.18 is of 0.8, would be no help.
            Some(_) => report.error(
                version.invalid(format!("we do not follow that release; use one of {}", self.versions.join(", "))),
            ),
            None => report.error(version.unsupported(version.text(), self.versions)),
        }
    }
}

fn stated_in(config: Json) -> Option<Release> {
    Release::parse(config.get("version").str()?)
}

#[cfg(test)]
mod tests {
    use rstest::rstest;
    use serde_json::{Value, json};

    use super::*;
    use crate::Settings;
    use crate::core::testing::node;

    #[rstest]
    fn versions_ascend_to_the_newest(#[values(KUEUE, TRAINER)] project: Project) {
        assert_eq!(Vec::from_iter(project.releases().map(|release| release.to_string())), project.versions);
        assert!(project.releases().is_sorted());
        assert_eq!(project.releases().last(), Some(project.newest()));
    }

    #[rstest]
    #[case::unset(json!({}), KUEUE, Release::new(0, 19), false)]
    #[case::tag(json!({"kueue": {"version": "v0.15.3"}}), KUEUE, Release::new(0, 15), false)]
    #[case::newer(json!({"kueue": {"version": "1.0", "featureGates": {"New": true}}}), KUEUE, KUEUE.newest(), true)]
    #[case::trainer_unset(json!({"kueue": {"version": "0.10"}}), TRAINER, Release::new(2, 3), false)]
    #[case::trainer(json!({"trainer": {"version": "2.1.0"}}), TRAINER, Release::new(2, 1), false)]
    #[case::newer_trainer(json!({"trainer": {"version": "2.10"}}), TRAINER, TRAINER.newest(), true)]
    fn judged_as(#[case] settings: Value, #[case] project: Project, #[case] release: Release, #[case] warns: bool) {
        assert_eq!(Settings::parse(settings.to_string()).unwrap().warnings().len(), usize::from(warns));
        assert_eq!(project.release(node(settings)), release);
    }

    #[rstest]
    #[case::between(json!({"kueue": {"version": "0.8"}}), "one of 0.6, 0.10, 0.11")]
    #[case::older(json!({"trainer": {"version": "v1.9.3"}}), "one of 2.0, 2.1")]
    #[case::no_version(json!({"kueue": {"version": "latest"}}), r#""0.19""#)]
    #[case::unquoted(json!({"kueue": {"version": 0.10}}), "put the value in quotes")]
    #[case::quoted_too_late(json!({"kueue": {"version": "0.1"}}), "if you mean 0.10")]
    fn refused(#[case] settings: Value, #[case] part: &str) {
        let error = Settings::parse(settings.to_string()).unwrap_err();
        assert!(error.contains(part), "{error}");
    }
}
