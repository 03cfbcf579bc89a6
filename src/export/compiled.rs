//! A script as a JS1k entry, a web page or a dweet.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use adit_engine::files::has_ending;
use adit_golf_tools::{self as golf, Cost, DWEET_LIMIT, ExportTarget, Exporter, JS1K_LIMIT, Script, page};
use adit_lua::SCRIPT;
use adit_stage::{FrameReader, Job, Span, write_whole};
use anyhow::{Result, bail};
use serde_json::json;

use super::Export;
use super::player::ScriptPlayer;
use crate::beside::Beside;
use crate::builtins::builtins;
use crate::golf::Place;
use crate::overwriting::refuse_to_overwrite;
use crate::render::FPS;
use crate::report::{self, Progress};

const USUAL_SIZE: [usize; 2] = [960, 540];
const USUAL_SECONDS: f64 = 10.0;

impl Export {
    /// Whether it fits.
    pub(super) fn write_compiled(self, target: ExportTarget) -> Result<bool> {
        let (ending, usual_limit, unit) = match target {
            ExportTarget::Js1k => ("js", Some(JS1K_LIMIT), "bytes"),
            ExportTarget::Page => ("html", None, "bytes"),
            ExportTarget::Dweet => ("js", Some(DWEET_LIMIT), "characters"),
        };
        if !has_ending(&self.output, ending) {
            bail!("{}: the output must end in .{ending}", self.output.display());
        }
        let player_page = (target == ExportTarget::Js1k).then(|| self.output.with_extension("html"));
        let files: Vec<&PathBuf> = [&self.output].into_iter().chain(&player_page).collect();
        for output in &files {
            refuse_to_overwrite(output, self.options.files().chain([&self.script]))?;
        }
        let job = self.options.job(&self.script, Span::At(0.0), FPS)?;
        let name = job.launch.spec.name.clone();
        let text = match &job.launch.spec.path {
            Some(path) if job.launch.spec.kind.as_deref() == Some(SCRIPT.name) => golf::Program::read(path)?.text,
            None if let Some(text) = builtins().script(&format!("{name}.lua")) => text.into(),
            _ => bail!("{name}: only a Lua script can be compiled to JavaScript, and no cart, dweet or plugin"),
        };
        // Lua's own errors are the clearer ones.
        FrameReader::load(&job, &mut Progress::hidden())?.picture(0, &mut Progress::hidden())?;

        let exporter = Exporter {
            target,
            place: self.from.unwrap_or(Place::Anywhere).into(),
            limit: self.limit.or(usual_limit),
            tolerance: self.tolerance.unwrap_or(golf::MATCH),
            size: self.options.size.map_or(USUAL_SIZE, |size| [size.width(), size.height()]),
            time: Duration::from_secs_f64(self.time.unwrap_or(USUAL_SECONDS)),
            settings: self.options.allowance.dweet_settings(),
        };
        let beside = Beside::new(&job.launch, &job.knob_values);
        let script = Script { name: &name, text: &text, surroundings: &beside };
        // Music is made only as far as a job goes.
        let job = Job { span: Span::Range { from: 0.0, to: Some(golf::LONGEST_SOUND), preroll: true }, ..job };
        let export = exporter.run(script, &mut ScriptPlayer { job, text: &text })?;
        if let Some(path) = &player_page {
            let title = Path::new(&name).file_stem().unwrap_or_default().to_string_lossy();
            let page = page(&title, &String::from_utf8_lossy(&export.bytes));
            write_whole(path, |mut file| file.write_all(page.as_bytes()))?;
        }
        write_whole(&self.output, |mut file| file.write_all(&export.bytes))?;

        let fits = exporter.limit.is_none_or(|limit| export.size <= limit);
        let files: Vec<_> = files.iter().map(|file| file.to_string_lossy()).collect();
        report::result(if self.json { as_json(&export, fits, &files).to_string() } else { as_table(&export) })?;
        export.remarks.iter().for_each(report::remark);
        report::remark(format!("wrote {}; {}", files.join(" and "), export.compared));
        report::remark(match exporter.limit {
            Some(limit) if fits => format!("{} of {limit} {unit} are left", limit - export.size),
            Some(limit) if export.size == limit + 1 => {
                format!("that is 1 {} more than {limit}", unit.trim_end_matches('s'))
            }
            Some(limit) => format!("that is {} {unit} more than {limit}", export.size - limit),
            None => format!("it has {} {unit}", export.size),
        });
        Ok(fits)
    }
}

fn as_json(export: &golf::Export, fits: bool, files: &[impl serde::Serialize]) -> serde_json::Value {
    let part = |Cost { of, plain, packed }: &Cost<String>| json!({ "name": of, "plain": plain, "packed": packed });
    let line = |Cost { of: (file, line), plain, packed }: &Cost<(String, usize)>| json!({ "file": file, "line": line, "plain": plain, "packed": packed });
    let compared = export.compared;
    json!({
        "bytes": export.bytes.len(),
        "size": export.size,
        "fits": fits,
        "parts": export.costs.parts.iter().map(part).collect::<Vec<_>>(),
        "lines": export.costs.lines.iter().map(line).collect::<Vec<_>>(),
        "distance": compared.distance,
        "frames": compared.frames,
        "input_frames": compared.input_frames,
        "samples": compared.samples,
        "files": files,
    })
}

fn as_table(export: &golf::Export) -> String {
    let golf::Costs { parts, lines } = &export.costs;
    let row = |name: String, cost: [usize; 2]| [name, cost[0].to_string(), cost[1].to_string()];
    let heading = |name: &str| [name, "plain", "packed"].map(String::from);
    let mut rows = vec![heading("line")];
    rows.extend(lines.iter().map(|it| row(format!("{}:{}", it.of.0, it.of.1), [it.plain, it.packed])));
    rows.extend([Default::default(), heading("part")]);
    rows.extend(parts.iter().map(|it| row(it.of.clone(), [it.plain, it.packed])));
    rows.push(row("all".into(), [parts.iter().map(|it| it.plain).sum(), export.size]));
    let width = rows.iter().map(|[name, ..]| name.chars().count()).max().unwrap_or(0);
    let written =
        |[name, plain, packed]: &[String; 3]| format!("{name:<width$}{plain:>8}{packed:>8}").trim_end().to_string();
    rows.iter().map(written).collect::<Vec<_>>().join("\n")
}
