use adit_engine::internal::Group;
use anyhow::Result;
use clap::Args;
use serde_json::{Map, Value, json};

use crate::builtins::entries;
use crate::report;

const GROUPS: [(&str, Group); 3] =
    [("effects", Group::Effects), ("shapeshifters", Group::Shapeshifters), ("switchers", Group::Switchers)];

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
        let groups = GROUPS.map(|(title, group)| (title, entries(group)));
        if self.json {
            let entry = |(name, about): &(String, String)| json!({ "name": name, "about": about });
            let groups = groups.iter().map(|(group, entries)| (group.to_string(), entries.iter().map(entry).collect()));
            return report::result(Value::Object(Map::from_iter(groups)));
        }
        let paragraphs = groups.map(|(group, entries)| {
            entries.iter().fold(format!("{group}:"), |text, (name, about)| format!("{text}\n  {name:<14}{about}"))
        });
        report::result(paragraphs.join("\n\n"))
    }
}
