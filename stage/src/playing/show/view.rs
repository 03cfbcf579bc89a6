//! Puts the picture, the editor and the panels in the window, whenever one of them has changed.

use std::path::Path;
use std::time::{Duration, Instant};

use adit_engine::display::{Glyphs, TextStyle};
use adit_engine::error::Error;

use super::{FRAME, Show};
use crate::editor;
use crate::playing::commands;
use crate::playing::editor_session::{EditorSession, Remarks};
use crate::playing::overlay::{Corner, Panel};
use crate::playing::screen::Screen;

/// A still picture is shown again this often, since minifb does not say when it was covered.
const REFRESH: Duration = Duration::from_millis(200);
/// New words wait for a frame that is on its way, until it is this late.
const LATE: Duration = Duration::from_millis(2);
const SIZES_IN_HEIGHT: usize = 40;
const SMALLEST_TEXT: usize = 11;

#[derive(Default)]
pub(super) struct View {
    pub screen: Screen,
    pub shows_help: bool,
    pub shows_meter: bool,
    /// Counts the user's inputs.
    pub input_count: u64,
    title: String,
    glyphs: Glyphs,
    help_glyphs: Glyphs,
    shown: Option<(Instant, Composition)>,
}

/// All that the window's picture depends on.
#[derive(PartialEq)]
struct Composition {
    /// The index and frame count of the effect, and of the one that is fading out.
    effects: [Option<(usize, u64)>; 2],
    panels: Vec<Panel>,
    status: Vec<(TextStyle, String)>,
    notices: Vec<(TextStyle, String)>,
    input_count: u64,
    revision: Option<u64>,
}

impl Show {
    fn composition(&self) -> Composition {
        let effect = &self.effects[self.current];
        let editor_session = self.editor_session.as_ref().filter(|editor_session| !editor_session.is_hidden);
        let rate = self.meter.rate;
        let time = effect.time();
        let pace = if self.paused { "paused".into() } else { format!("{rate:2.0} fps") };
        let mut meter = Vec::new();
        if self.view.shows_meter || self.paused && editor_session.is_none() {
            let took =
                if self.paused { String::new() } else { format!("  {:4.1} ms", self.meter.took.as_secs_f64() * 1e3) };
            let scale =
                if effect.scale() < 1.0 { format!("  size {:.0}%", effect.scale() * 100.0) } else { String::new() };
            meter.push((TextStyle::Plain, format!("{pace}{took}{scale}  {time:7.2} s")));
        }
        meter.extend(effect.is_building.then(|| (TextStyle::Quiet, "building".into())));
        let help = commands::HELP
            .lines()
            .chain(self.editor_session.as_ref().map_or("Esc           quit", |_| editor::HELP).lines());
        let help: Vec<_> = help.filter(|_| self.view.shows_help).map(|line| (TextStyle::Plain, line.into())).collect();

        // The editor has them at its foot, where they hide no code.
        let mut notices = self.log.recent();
        let over_picture = if editor_session.is_some() { Vec::new() } else { std::mem::take(&mut notices) };
        let panels = [(Corner::TopRight, meter), (Corner::TopLeft, over_picture), (Corner::Middle, help)];
        let panels = panels.into_iter().map(|(corner, lines)| Panel { corner, lines });
        Composition {
            effects: [Some(self.current), self.leaving]
                .map(|index| index.map(|index| (index, self.effects[index].frames))),
            panels: panels
                .chain(
                    effect
                        .error()
                        .or(self.soundtrack.error())
                        .filter(|_| self.editor_session.is_none())
                        .map(Panel::of_error),
                )
                .filter(|_| !self.is_bare)
                .collect(),
            status: editor_session
                .map(|editor_session| editor_session.status(format!("{time:5.1} s  {pace}")))
                .unwrap_or_default(),
            notices,
            input_count: self.view.input_count,
            revision: editor_session.map(EditorSession::revision),
        }
    }

    pub(super) fn name_window(&mut self) {
        let effect = &self.effects[self.current];
        let title = match &effect.timing.title {
            Some(title) if self.is_bare => title.clone(),
            None if self.is_bare => Path::new(&effect.name()).file_stem().unwrap_or_default().display().to_string(),
            title => format!("adit: {}", title.clone().unwrap_or_else(|| effect.name())),
        };
        if title != self.view.title {
            self.display.set_title(&title);
            self.view.title = title;
        }
    }

    pub(super) fn present(&mut self) -> Result<(), Error> {
        self.name_window();
        let composition = self.composition();
        let old_part = self.old_part();
        let is_due = |(time, shown): &(Instant, Composition)| {
            let age = self.clock.since(*time);
            shown.effects[0] != composition.effects[0] || age > REFRESH || age > FRAME + LATE && *shown != composition
        };
        if !self.view.shown.as_ref().is_none_or(is_due) {
            return Ok(());
        }
        let View { screen, glyphs, help_glyphs, shows_help, .. } = &mut self.view;
        let effect = &self.effects[self.current];
        if let Some(leaving) = self.leaving {
            screen.fade_from(self.effects[leaving].picture(), self.display.size());
        }
        glyphs.set_size((self.display.size().height() / SIZES_IN_HEIGHT).max(SMALLEST_TEXT));
        self.display.present(&mut |target| {
            screen.compose(effect.picture(), old_part, target);
            let mut foot = 0;
            if let Some(editor_session) =
                self.editor_session.as_mut().filter(|editor_session| !editor_session.is_hidden)
            {
                let remarks = Remarks {
                    status: &composition.status,
                    notices: &composition.notices,
                    error: effect.error().or(self.soundtrack.error()),
                    warning: effect.warning(),
                };
                foot = editor_session.draw(target, self.knobs.width(glyphs).min(target.size.width() * 2 / 3), remarks);
            }
            let floor = target.size.height().saturating_sub(foot + self.scene_bar.draw(target, glyphs, effect));
            // In a window that is too small for the help, the other panels give way to it.
            if let Some(help) = composition.panels.iter().find(|panel| panel.corner == Corner::Middle && *shows_help)
                && let size = help.fitting_size(glyphs.size, [target.size.width(), floor])
                && size < glyphs.size
            {
                help_glyphs.set_size(size);
                return help.draw(target, help_glyphs, floor, &mut 0);
            }
            let mut taken = self.knobs.draw(target, glyphs, effect, floor);
            composition.panels.iter().for_each(|panel| panel.draw(target, glyphs, floor, &mut taken));
        })?;
        self.view.shown = Some((self.clock.now(), composition));
        Ok(())
    }
}
