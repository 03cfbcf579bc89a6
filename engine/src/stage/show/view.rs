//! Puts the picture, the editor and the panels in the window, whenever one of them has changed.

use std::time::{Duration, Instant};

use super::{FRAME, Show};
use crate::display::{Glyphs, Tone};
use crate::editor;
use crate::effect::Problem;
use crate::stage::commands;
use crate::stage::desk::Desk;
use crate::stage::overlay::{Corner, Panel};
use crate::stage::screen::Screen;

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
    pub touches: u64,
    glyphs: Glyphs,
    shown: Option<(Instant, Composition)>,
}

/// All that the window's picture depends on.
#[derive(PartialEq)]
struct Composition {
    /// The index and frame count of the act, and of the one that is fading out.
    acts: [Option<(usize, u64)>; 2],
    panels: Vec<Panel>,
    status: Vec<(Tone, String)>,
    touches: u64,
    revision: Option<u64>,
}

impl Show {
    fn composition(&self) -> Composition {
        let (act, desk) = (&self.acts[self.current], self.desk.as_ref().filter(|desk| !desk.is_hidden));
        let (rate, time) = (self.meter.rate, act.time());
        let pace = if self.paused { "paused".into() } else { format!("{rate:2.0} fps") };
        let mut meter = Vec::new();
        if self.view.shows_meter || self.paused && desk.is_none() {
            let took =
                if self.paused { String::new() } else { format!("  {:4.1} ms", self.meter.took.as_secs_f64() * 1e3) };
            meter.push((Tone::Plain, format!("{pace}{took}  {time:7.2} s")));
        }
        meter.extend(act.is_building.then(|| (Tone::Quiet, "building".into())));
        let help =
            commands::HELP.lines().chain(self.desk.as_ref().map_or("Esc           quit", |_| editor::HELP).lines());
        let help = help.filter(|_| self.view.shows_help).map(|line| (Tone::Plain, line.into())).collect();

        let log_corner = if desk.is_some() { Corner::TopRight } else { Corner::TopLeft };
        let panels = [(Corner::TopRight, meter), (log_corner, self.log.recent()), (Corner::Middle, help)];
        let panels = panels.into_iter().map(|(corner, lines)| Panel { corner, lines });
        Composition {
            acts: [Some(self.current), self.leaving].map(|index| index.map(|index| (index, self.acts[index].frames))),
            panels: panels.chain(act.error().filter(|_| self.desk.is_none()).map(Panel::of_error)).collect(),
            status: desk.map(|desk| desk.status(format!("{time:5.1} s  {pace}"))).unwrap_or_default(),
            touches: self.view.touches,
            revision: desk.map(Desk::revision),
        }
    }

    pub(super) fn present(&mut self) -> Result<(), Problem> {
        let (composition, old_part) = (self.composition(), self.old_part());
        let is_due = |(time, shown): &(Instant, Composition)| {
            let age = time.elapsed();
            shown.acts[0] != composition.acts[0] || age > REFRESH || age > FRAME + LATE && *shown != composition
        };
        if !self.view.shown.as_ref().is_none_or(is_due) {
            return Ok(());
        }
        let (View { screen, glyphs, .. }, act) = (&mut self.view, &self.acts[self.current]);
        if let Some(leaving) = self.leaving {
            screen.fade_from(self.acts[leaving].picture(), self.window.size());
        }
        glyphs.set_size((self.window.size().height() / SIZES_IN_HEIGHT).max(SMALLEST_TEXT));
        self.window.present(|sheet| {
            screen.compose(act.picture(), old_part, sheet);
            if let Some(desk) = self.desk.as_mut().filter(|desk| !desk.is_hidden) {
                desk.draw(
                    sheet,
                    self.knobs.width(glyphs).min(sheet.size.width() / 2),
                    &composition.status,
                    act.error(),
                );
            }
            let mut taken = self.knobs.draw(sheet, glyphs, act);
            composition.panels.iter().for_each(|panel| panel.draw(sheet, glyphs, &mut taken));
        })?;
        self.view.shown = Some((Instant::now(), composition));
        Ok(())
    }
}
