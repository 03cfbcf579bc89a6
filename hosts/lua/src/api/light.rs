//! Blur and bloom.

use adit_engine::canvas::Bloom;

use super::call::number;
use super::{Class, Declaration, Field, Section};

pub(super) const SECTION: Section = Section {
    title: "Light",
    about: "These work on what has been drawn so far, inside the clip. A wide radius costs no more than a narrow one.",
    functions: &[
        Declaration {
            name: "blur",
            parameters: "radius: number",
            returns: "",
            help: "Blurs the canvas. As in CSS, the radius is a Gaussian's standard deviation, in pixels.",
            call: |call| {
                let radius = call.argument(0, number)?;
                call.draw(&[radius], |canvas| canvas.blur(radius))
            },
        },
        Declaration {
            name: "bloom",
            parameters: "settings?: Bloom",
            returns: "",
            help: "Adds a glow round what is bright.",
            call: |call| {
                let settings = call.settings(&BLOOM)?;
                let usual = Bloom::default();
                let bloom = Bloom {
                    threshold: call.number_or(&settings, "threshold", usual.threshold)?,
                    radius: call.field(&settings, "radius", number)?,
                    strength: call.number_or(&settings, "strength", usual.strength)?,
                };
                call.draw(&[bloom.threshold, bloom.radius.unwrap_or(0.0), bloom.strength], |canvas| canvas.bloom(bloom))
            },
        },
    ],
};

pub(super) const BLOOM: Class = Class {
    name: "Bloom",
    fields: &[
        Field::whole(
            "threshold",
            "number",
            "0.6",
            "A pixel glows if its red, green or blue is above this, and the more the nearer that is to 1.",
        ),
        Field::whole("radius", "number", "`H / 20`", "How far the glow spreads, in pixels."),
        Field::whole("strength", "number", "1", "How bright the glow is."),
    ],
};
