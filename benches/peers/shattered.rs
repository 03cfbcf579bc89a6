//! The native `shattered` against vello_cpu drawing the same squares.

use vello_cpu::color::{AlphaColor, Hsl, Srgb};
use vello_cpu::kurbo::Rect;
use vello_cpu::{PixmapMut, RasterizerSettings, RenderContext, RenderMode, RenderSettings, Resources};

use crate::support::{Folder, channels};
use crate::{FRAMES, by_turns, frame_time, median, milliseconds, row};

const SCALE: f64 = 1920.0 / 1984.0;

fn draw(context: &mut RenderContext, time: f64, pixels: &mut [u8]) {
    let page = Rect::new(0.0, 0.0, 1920.0, (1080.0 * SCALE).round());
    context.reset();
    context.set_paint(AlphaColor::<Srgb>::WHITE);
    context.fill_rect(&Rect::new(0.0, 0.0, 1920.0, 1080.0));
    for depth in (1..960).rev().map(f64::from) {
        let (along, around) = (depth / 960.0 + time / 4.0, depth + 240.0 * time);
        let x = 960.0 + along.sin() * depth + around.sin() * 1e5 / depth;
        let y = 540.0 + along.cos() * depth + around.cos() * 1e5 / depth;
        let side = 3e4 / depth * (along * 9.0).sin();
        context.set_paint(AlphaColor::<Hsl>::new([0.0, 99.0, (depth as f32 / 9.0).min(100.0), 1.0]).convert::<Srgb>());
        context.fill_rect(&Rect::new(x, y, x + side, y + side).abs().scale_from_origin(SCALE).intersect(page));
    }
    context.flush();
    let settings = RasterizerSettings { render_mode: RenderMode::OptimizeSpeed, ..Default::default() };
    context.render_with(PixmapMut::new(1920, 1080, pixels).unwrap(), &mut Resources::new(), settings);
}

pub fn rows() {
    let (folder, mut pixels) = (Folder::new(), vec![0; 1920 * 1080 * 4]);
    for (threads, num_threads) in [(1, 0), (2, 2)] {
        let mut context = RenderContext::new_with(1920, 1080, RenderSettings { num_threads, ..Default::default() });
        let (ours, theirs) = by_turns(
            || frame_time(&folder, "shattered", threads),
            || {
                median(
                    (0..FRAMES)
                        .map(|frame| milliseconds(|| draw(&mut context, frame as f64 / 60.0, &mut pixels)))
                        .collect(),
                )
            },
        );
        row("the native `shattered`", threads, ours, "vello_cpu", theirs);
    }
    let ours = folder.render(&format!("shattered --size 1920x1080 --frame {}", FRAMES - 1));
    let levels =
        ours.pixels.iter().zip(pixels.chunks(4)).flat_map(|(&ours, theirs)| channels(ours).into_iter().zip(theirs));
    assert!(levels.map(|(ours, &theirs)| ours.abs_diff(theirs)).max() < Some(12), "the pictures differ");
}
