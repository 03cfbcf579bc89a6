//! A demo with all its files, as a zip or as a program.

use std::io::Write;

use adit_engine::files::{has_ending, path_inside};
use adit_engine::geometry::Size;
use adit_stage::{Span, write_whole};
use adit_system::allow_running;
use anyhow::{Context, Result, bail};
use serde_json::json;

use super::Export;
use crate::bundle::{Collected, Runtime, collect, write_program, write_zip};
use crate::overwriting::refuse_to_overwrite;
use crate::render::FPS;
use crate::report::{self, Progress};

const TRIAL_SIZE: [usize; 2] = [320, 180];
const USUAL_SCREEN: [usize; 2] = [1920, 1080];

impl Export {
    /// Whether it fits.
    pub(super) fn write_whole_demo(mut self) -> Result<bool> {
        if has_ending(&self.script, "zip") {
            bail!("{}: unpack the zip, and export its script", self.script.display());
        }
        let runtime = self.exe.then(|| Runtime::read(self.runtime.as_deref())).transpose()?;
        let has_right_ending = ["exe", "zip"].iter().any(|ending| has_ending(&self.output, ending));
        if runtime.as_ref().is_some_and(Runtime::is_for_windows) && !has_right_ending {
            self.output.add_extension("exe");
        }
        let itself = std::env::current_exe()?;
        let named = self.options.files().chain(&self.include).chain(&self.runtime).chain([&self.script, &itself]);
        refuse_to_overwrite(&self.output, named)?;
        let mut job = self.options.job(&self.script, Span::Range { from: 0.0, to: self.to, preroll: true }, FPS)?;
        job.size = self.options.size.unwrap_or(Size::clamped(TRIAL_SIZE[0], TRIAL_SIZE[1]));
        let screen = self.options.size.is_none().then(|| Size::clamped(USUAL_SCREEN[0], USUAL_SCREEN[1]));
        let collected = collect(&job, screen, &self.options.allowance, &self.include, &mut Progress::new(true))?;
        refuse_to_overwrite(&self.output, &collected.sources)?;

        let is_zip = has_ending(&self.output, "zip");
        if has_ending(&self.output, "exe") && runtime.as_ref().is_some_and(|runtime| !runtime.is_for_windows()) {
            report::remark("warning: this program will not run on Windows; for that, name an adit.exe with --runtime");
        }
        let bytes = match runtime {
            None => write_zip(&collected.entries, None)?,
            Some(runtime) if is_zip => self.zipped_program(runtime, &collected)?,
            Some(runtime) => write_program(runtime, &collected.entries)?,
        };
        write_whole(&self.output, |mut file| {
            file.write_all(&bytes).and_then(|()| if is_zip { Ok(()) } else { allow_running(&file) })
        })?;
        self.report(&collected, bytes.len())
    }

    /// The included files lie beside the program too, where an organiser can read them.
    fn zipped_program(&self, runtime: Runtime, collected: &Collected) -> Result<Vec<u8>> {
        let name = self.output.with_extension(if runtime.is_for_windows() { "exe" } else { "" });
        let name = name
            .file_name()
            .and_then(|name| path_inside(name.to_str()?))
            .context("a zip cannot hold the program's name")?;
        let mut entries = collected.entries.clone();
        entries.retain(|path, _| collected.included.contains(path));
        entries.insert(name.clone(), write_program(runtime, &collected.entries)?.into());
        Ok(write_zip(&entries, Some(&name))?)
    }

    fn report(&self, Collected { entries, endless, has_native_code, .. }: &Collected, bytes: usize) -> Result<bool> {
        let fits = self.limit.is_none_or(|limit| bytes <= limit);
        if self.json {
            let parts: Vec<_> =
                entries.iter().map(|(name, held)| json!({ "name": name, "plain": held.len() })).collect();
            report::result(
                json!({ "bytes": bytes, "fits": fits, "parts": parts, "files": [self.output.to_string_lossy()] }),
            )?;
        } else {
            let rows: Vec<String> = entries.iter().map(|(name, held)| format!("{:>10}  {name}", held.len())).collect();
            report::result(rows.join("\n"))?;
        }
        report::remark(format!("wrote {} ({bytes} bytes)", self.output.display()));
        if let Some(seconds) = endless {
            let program = if self.exe { " The program plays until Esc is pressed." } else { "" };
            report::remark(format!(
                "the demo has no length, so its first {seconds:.0} s were played and searched for files.{program}"
            ));
        }
        if *has_native_code && !self.exe {
            report::remark("it holds a plugin, so `play` and `render` need --trust, and a system like this one");
        }
        if let Some(limit) = self.limit.filter(|_| !fits) {
            report::remark(format!("that is {} bytes more than {limit}", bytes - limit));
        }
        Ok(fits)
    }
}
