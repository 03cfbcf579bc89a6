//! A CSS gradient's colour at each place along it. Unlike a canvas's, it mixes colours premultiplied.

use crate::css::{Form, Gradient, Stop};
use crate::raster::{Pixel, Rgba};

const STEPS: usize = 4096;

pub(super) struct Ramp {
    start: f64,
    span: f64,
    repeats: bool,
    /// Before the first stop, and after the last.
    ends: [Pixel; 2],
    colors: Vec<Pixel>,
}

impl Ramp {
    /// `length` is in pixels. Places are parts of it.
    pub fn new(gradient: &Gradient, length: f64) -> Self {
        let stops = &gradient.stops;
        let places = places(&gradient.stops, length);
        let first = places[0];
        let last = places[places.len() - 1];
        // No corner is beyond a linear gradient's ends, so a stop far outside need not thin out the steps.
        let is_bounded = !gradient.repeats && !matches!(gradient.form, Form::Radial { .. });
        let (start, end) = if is_bounded { (first.clamp(0.0, 1.0), last.clamp(0.0, 1.0)) } else { (first, last) };
        let at = |place: f64| color_at(stops, &places, place);
        Self {
            start,
            span: end - start,
            repeats: gradient.repeats,
            ends: [at(f64::NEG_INFINITY), at(f64::INFINITY)],
            colors: (0..STEPS).map(|step| at(start + (end - start) * (step as f64 + 0.5) / STEPS as f64)).collect(),
        }
    }

    pub fn color(&self, place: f64) -> Pixel {
        let part = (place - self.start) / self.span;
        match if self.repeats { part - part.floor() } else { part } {
            ..0.0 => self.ends[0],
            part @ ..1.0 => self.colors[((part * STEPS as f64) as usize).min(STEPS - 1)],
            _ => self.ends[1],
        }
    }
}

/// No stop is before the one that it follows, and those with no place are spread evenly.
fn places(stops: &[Stop], length: f64) -> Vec<f64> {
    let mut places: Vec<f64> = Vec::new();
    for (index, stop) in stops.iter().enumerate() {
        let usual = if index == 0 { Some(0.0) } else { (index + 1 == stops.len()).then_some(1.0) };
        let Some(place) = stop.place.map(|place| place.of(length) / length).or(usual) else { continue };
        let before = places.last().copied().unwrap_or(place);
        let place = place.max(before);
        let gaps = index + 1 - places.len();
        places.extend((1..=gaps).map(|gap| before + (place - before) * gap as f64 / gaps as f64));
    }
    places
}

fn color_at(stops: &[Stop], places: &[f64], place: f64) -> Pixel {
    let next = places.partition_point(|&stop| stop <= place);
    let colored = |index: usize| Some((index, premultiplied(stops[index].color?)));
    let color = match ((0..next).rev().find_map(colored), (next..stops.len()).find_map(colored)) {
        (Some((before, from)), Some((after, to))) => {
            let part_at = |place: f64| ((place - places[before]) / (places[after] - places[before])) as f32;
            let hint = if after - before > 1 { part_at(places[before + 1]) } else { 0.5 };
            let weight = if hint >= 1.0 { 0.0 } else { part_at(place).powf(0.5f32.ln() / hint.ln()) };
            [0, 1, 2, 3].map(|channel| from[channel] + (to[channel] - from[channel]) * weight)
        }
        (before, after) => before.or(after).map_or([0.0; 4], |(_, color)| color),
    };
    Pixel::from_le_bytes(Rgba(color).bytes())
}

fn premultiplied(Rgba([red, green, blue, alpha]): Rgba) -> [f32; 4] {
    [red * alpha, green * alpha, blue * alpha, alpha]
}
