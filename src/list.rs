use adit_plugin::Group;
use adit_stage::{controller_names, input_names};
use anyhow::Result;
use clap::Args;
use serde_json::{Map, Value, json};

use crate::kinds::entries;
use crate::report;

const GROUPS: [(&str, Group); 3] =
    [("effects", Group::Effects), ("shapeshifters", Group::Shapeshifters), ("switchers", Group::Switchers)];

/// List the built-in effects, shapeshifters and switchers
#[derive(Args)]
#[command(after_help = "Example:\n  adit list --json")]
pub struct List {
    /// List the sound inputs and MIDI controllers instead
    #[arg(long)]
    inputs: bool,
    /// Report as JSON
    #[arg(long)]
    pub json: bool,
}

impl List {
    pub fn run(self) -> Result<()> {
        if self.inputs {
            return self.list_inputs();
        }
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

    fn list_inputs(&self) -> Result<()> {
        let [sound, midi] = [("sound", input_names()), ("MIDI", controller_names())].map(|(kind, names)| {
            names.inspect_err(|why| report::remark(format!("no {kind} inputs: {why}"))).unwrap_or_default()
        });
        let lines = |names: &[String]| if names.is_empty() { "none".into() } else { names.join("\n  ") };
        match self.json {
            true => report::result(json!({ "sound": sound, "midi": midi })),
            false => report::result(format!(
                "sound, for --listen:\n  {}\n\nMIDI, for --midi:\n  {}",
                lines(&sound),
                lines(&midi)
            )),
        }
    }
}
