//! A script that draws a tunnel, as a JS1k entry.

use std::io::Write;
use std::path::Path;

use adit_engine::files::has_ending;
use adit_engine::geometry::Size;
use adit_golf_tools::{Effort, Entry, Error, JS1K_LIMIT, Picture, Program, entry_picture, export, page};
use adit_lua::SCRIPT;
use adit_stage::{FrameReader, Job, Span, write_whole};
use anyhow::{Result, bail};
use serde_json::json;

use super::Export;
use crate::beside::Beside;
use crate::builtins::builtins;
use crate::overwriting::refuse_to_overwrite;
use crate::render::FPS;
use crate::report::{self, Progress};

/// What counts as the same picture.
const MATCH: f64 = 0.15;
const PICTURES: u32 = 16;
const USUAL_SECONDS: f64 = 120.0;

impl Export {
    /// Whether it fits.
    pub(super) fn write_js1k(self) -> Result<bool> {
        let tolerance = self.tolerance.unwrap_or(MATCH);
        let limit = self.limit.unwrap_or(JS1K_LIMIT);
        if !has_ending(&self.output, "js") {
            bail!("{}: the output must end in .js", self.output.display());
        }
        let html = self.output.with_extension("html");
        for output in [&self.output, &html] {
            refuse_to_overwrite(output, self.options.files().chain([&self.script]))?;
        }
        let mut job = self.options.job(&self.script, Span::At(0.0), FPS)?;
        job.size = self.options.size.unwrap_or(Size::clamped(960, 540));
        let name = job.launch.spec.name.clone();
        let text = match &job.launch.spec.path {
            Some(path) if job.launch.spec.kind.as_deref() == Some(SCRIPT.name) => Program::read(path)?.text,
            None if let Some(text) = builtins().script(&format!("{name}.lua")) => text.into(),
            _ => bail!("{name}: only a Lua script can be exported for JS1k, and no cart, dweet or plugin"),
        };
        // Lua's own errors are the clearer ones.
        picture(&job)?;
        let beside = Beside::new(&job.launch, &job.knob_values);
        let mut attempt = |effort| -> Result<_> {
            let entry = export(Path::new(&name), &text, &beside, effort)?;
            Ok((self.compare(&entry, &mut job)?, entry))
        };
        let ((distance, time), entry) = match attempt(Effort::Shortest)? {
            ((distance, _), entry) if distance > tolerance && entry.has_gates() => attempt(Effort::Faithful)?,
            found => found,
        };
        if distance > tolerance {
            return Err(Error::Mismatch(format!(
                "at {time:.2} s the entry is {distance:.3} from the script's picture, which is over {}, so nothing was written\n\
                 The usual causes are faint fills, which a browser rounds to 8 bits, and strong halos. \
                 With --tolerance {:.2} it is written, and you can judge it by eye",
                tolerance,
                distance + 0.01
            ))
            .into());
        }
        let costs = entry.costs()?;
        let bytes = entry.packed.len();

        let title = Path::new(&name).file_stem().unwrap_or_default().to_string_lossy();
        write_whole(&html, |mut file| file.write_all(page(&title, &entry.packed).as_bytes()))?;
        write_whole(&self.output, |mut file| file.write_all(entry.packed.as_bytes()))?;
        if self.json {
            let parts: Vec<_> = costs
                .iter()
                .map(|(name, plain, packed)| json!({ "name": name, "plain": plain, "packed": packed }))
                .collect();
            let files = [&self.output, &html].map(|file| file.to_string_lossy());
            report::result(
                json!({ "bytes": bytes, "fits": bytes <= limit, "parts": parts, "distance": distance, "files": files }),
            )?;
        } else {
            let rows = costs.into_iter().chain([("all", entry.code.len(), bytes)]);
            let rows: String = rows.map(|(name, plain, packed)| format!("\n{name:<12}{plain:>6}{packed:>8}")).collect();
            report::result(format!("part         plain  packed{rows}"))?;
        }
        let js = self.output.display();
        let html = html.display();
        report::remark(format!(
            "wrote {js} and {html}; in {PICTURES} pictures it is at most {distance:.3} from the script"
        ));
        match limit.checked_sub(bytes) {
            Some(left) => report::remark(format!("{left} of {limit} bytes are left")),
            None => report::remark(format!("that is {} bytes more than {limit}", bytes - limit)),
        }
        Ok(bytes <= limit)
    }

    /// The largest distance between the packed entry's pictures and the script's, and its time.
    fn compare(&self, entry: &Entry, job: &mut Job) -> Result<(f64, f64)> {
        let program = Program { name: "the entry".into(), text: entry.packed.clone() };
        let mut worst = (0.0, 0.0);
        for index in 0..PICTURES {
            let frame =
                ((f64::from(index) + 0.37) / f64::from(PICTURES) * entry.length.unwrap_or(USUAL_SECONDS) * FPS) as u64;
            job.span = Span::At(frame as f64 / FPS);
            let sides = [job.size.width(), job.size.height()];
            let distance = entry_picture(&program, self.options.allowance.dweet_settings(), sides, frame)?
                .distance(&picture(job)?);
            worst = if distance > worst.0 { (distance, frame as f64 / FPS) } else { worst };
        }
        Ok(worst)
    }
}

fn picture(job: &Job) -> Result<Picture> {
    let pixels = FrameReader::load(job, &mut Progress::hidden())?.picture(0, &mut Progress::hidden())?;
    Ok(Picture { width: job.size.width(), pixels })
}
