use anyhow::Result;
use clap::Args;
use serde_json::{Map, Value, json};

use crate::builtins::builtins;
use crate::report;

/// Each group's name, and its folder under `scripts/`.
const GROUPS: [(&str, &str); 3] = [("effects", ""), ("shapeshifters", "shapeshifters/"), ("switchers", "switchers/")];

/// List the built-in effects, shapeshifters and switchers
#[derive(Args)]
#[command(after_help = "Example:\n  adit list --json")]
pub struct List {
    /// Report as JSON
    #[arg(long)]
    pub json: bool,
}

impl List {
    pub fn run(self) -> Result<()> {
        let builtins = builtins();
        let groups = GROUPS.map(|(group, folder)| {
            (group, builtins.scripts_in(folder).map(|(name, source)| (name, first_comment(source))).collect::<Vec<_>>())
        });
        if self.json {
            let entry = |&(name, about): &(&str, &str)| json!({ "name": name, "about": about });
            let groups = groups.iter().map(|(group, entries)| (group.to_string(), entries.iter().map(entry).collect()));
            return report::result(Value::Object(Map::from_iter(groups)));
        }
        let paragraphs = groups.map(|(group, entries)| {
            entries.iter().fold(format!("{group}:"), |text, (name, about)| format!("{text}\n  {name:<14}{about}"))
        });
        report::result(paragraphs.join("\n\n"))
    }
}

fn first_comment(source: &str) -> &str {
    source.lines().next().and_then(|line| line.strip_prefix("-- ")).unwrap_or_default()
}
