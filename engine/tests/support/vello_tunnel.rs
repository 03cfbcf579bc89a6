//! A scene drawn by vello_cpu: the reference in the tests and the peer in the benchmark. It has no halos.

use adit_engine::color::{Blend, Color, Pixel};
use adit_engine::geometry::{Point, Size};
use adit_engine::tunnel::Scene;
use vello_cpu::color::{AlphaColor, Srgb};
use vello_cpu::kurbo::{BezPath, Cap, Circle, Join, Rect, Shape, Stroke};
use vello_cpu::peniko::{BlendMode, Compose, Mix};
use vello_cpu::{PixmapMut, RasterizerSettings, RenderContext, RenderMode, RenderSettings, Resources};

pub struct VelloTunnel {
    context: RenderContext,
    resources: Resources,
    mode: RenderMode,
    pub pixels: Vec<Pixel>,
}

impl VelloTunnel {
    /// With no `workers`, vello draws on the calling thread.
    pub fn new(size: Size, workers: u16, mode: RenderMode) -> Self {
        let settings = RenderSettings { num_threads: workers, ..Default::default() };
        let context = RenderContext::new_with(size.width() as u16, size.height() as u16, settings);
        Self { context, resources: Resources::new(), mode, pixels: vec![0; size.pixel_count()] }
    }

    pub fn draw(&mut self, scene: &Scene) {
        let context = &mut self.context;
        let (width, height) = (context.width(), context.height());
        context.reset();
        set_paint(context, scene.background.unwrap_or(Color::BLACK), Blend::Over);
        context.fill_rect(&Rect::new(0.0, 0.0, width.into(), height.into()));
        for layer in &scene.layers {
            let outline = polygon(&layer.outline);
            set_paint(context, layer.fill, layer.blend);
            context.fill_path(&outline);
            if scene.clip {
                context.push_clip_path(&outline);
            }
        }
        for layer in scene.layers.iter().rev() {
            if scene.clip {
                context.pop_clip();
            }
            if let Some(gate) = &layer.gate {
                set_paint(context, gate.color, Blend::Over);
                context.set_stroke(Stroke::new(gate.width).with_caps(Cap::Round).with_join(Join::Round));
                context.stroke_path(&polyline(&gate.segments));
            }
            for light in &layer.lights {
                set_paint(context, light.color, Blend::Add);
                context.fill_path(&Circle::new(light.at, light.radius).to_path(0.05));
            }
        }
        context.flush();
        let target = PixmapMut::new(width, height, bytemuck::cast_slice_mut(&mut self.pixels)).unwrap();
        let settings = RasterizerSettings { render_mode: self.mode, ..Default::default() };
        context.render_with(target, &mut self.resources, settings);
    }
}

fn set_paint(context: &mut RenderContext, color: Color, blend: Blend) {
    context.set_paint(AlphaColor::<Srgb>::new(color.channels()));
    context.set_blend_mode(match blend {
        Blend::Add => BlendMode::new(Mix::Normal, Compose::Plus),
        Blend::Over => BlendMode::default(),
        Blend::Screen => BlendMode::new(Mix::Screen, Compose::SrcOver),
        Blend::Multiply => BlendMode::new(Mix::Multiply, Compose::SrcOver),
        Blend::Copy => BlendMode::new(Mix::Normal, Compose::Copy),
    });
}

fn polygon(points: &[Point]) -> BezPath {
    let mut path = BezPath::new();
    path.move_to(points[0]);
    points[1..].iter().for_each(|&point| path.line_to(point));
    path.close_path();
    path
}

fn polyline(segments: &[[Point; 2]]) -> BezPath {
    let mut path = BezPath::new();
    for &[from, to] in segments {
        if path.current_position() != Some(from) {
            path.move_to(from);
        }
        path.line_to(to);
    }
    path
}
