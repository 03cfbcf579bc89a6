//! A plugin that uses all of the SDK.
#![forbid(unsafe_code)]

use adit_sdk::{Align, Blend, Camera, CenterLine, Color, Effect, Frame, Pen, Projection, Sort, Tube, Tunnel};

/// Red is a parameter, and the rest counts frames across reloads.
#[derive(Default)]
struct Counter(u32);

impl Effect for Counter {
    fn frame(&mut self, frame: &mut Frame) {
        self.0 += 1;
        let version = frame.param("version", 0.0, 0.0, 255.0) as u32;
        frame.clear(Color::hex(version << 16 | self.0));
    }

    fn save(&self) -> Vec<u8> {
        self.0.to_le_bytes().into()
    }

    fn restore(&mut self, saved: &[u8]) {
        self.0 = u32::from_le_bytes(saved.try_into().unwrap());
    }
}

#[derive(Default)]
struct Sampler;

impl Effect for Sampler {
    fn frame(&mut self, frame: &mut Frame) {
        let tunnel =
            Tunnel::at(2.5).layers(9).sides(7).arc(5.0).length(8).clip(false).background(Some(Color::hex(0x102030)));
        let tunnel = tunnel.shape(|j, p, t, a| 1.0 + ((j + p) as f64 + t + a) / 20.0).lights(|j, _, _, _| j % 2 == 0);
        frame.tunnel(tunnel.look(|p, t, distance, look| {
            (look.center, look.roll) = ([p as f64 / 9.0, distance / t / 9.0], 0.1);
            (look.color, look.opacity, look.blend) = (Color::hsl(1.0 / 3.0, 1.0, 0.5), 0.25, Blend::Screen);
            (look.gate, look.gate_color, look.gate_width, look.bars) = (0.5, Color::hex(0xff0000), 0.1, 0.5);
            (look.light_color, look.light_size, look.light_glow) = (Color::rgb(1.0, 1.0, 0.0), 0.2, 2.0);
        }));
        frame.clip(Some([0.0, 0.0, 150.0, 80.0]));
        frame.clear(Color::WHITE.alpha(0.2));
        frame.clip(None);
        let cyan = Color::hsl(-0.5, 1.0, 0.5);
        frame.line([1.0, 2.0], [30.0, 40.0], cyan, 3.0);
        frame.rect([40.0, 5.0, 20.0, 10.0], cyan);
        frame.rect_border([70.0, 5.0, 20.0, 10.0], cyan, 2.0);
        frame.rect_border([0.0, 0.0, 99.0, 99.0], cyan, 0.0);
        frame.ellipse([20.0, 70.0], [9.0, 5.0], cyan);
        frame.ellipse_border([50.0, 70.0], [9.0, 5.0], cyan, 2.0);
        frame.polygon(&[[100.0, 5.0], [120.0, 9.0], [110.0, 30.0]], cyan);
        frame.polygon_border(&[[130.0, 5.0], [150.0, 9.0], [140.0, 30.0]], cyan, 2.0);
        let index = frame.text("hi", [150.0, 60.0], Color::WHITE, 20.0, Align::Right) as usize + frame.width();
        frame.pixels()[index] = [1, 2, 3, 255];
    }
}

#[derive(Default)]
struct Spatial;

impl Effect for Spatial {
    fn frame(&mut self, frame: &mut Frame) {
        let line = CenterLine::bishop(|s| [(s / 3.0).sin(), (s / 4.0).cos(), s], None);
        let s = frame.travel(&line, 1.0, 2.0);
        let eye = frame.pose(frame.along(&line, s), [0.1, 0.2, 0.3], [0.1, 0.2, 0.3]);
        let camera = Camera::at(eye).projection(Projection::Angular).fov(2.0).near(0.2).fog(30.0).sort(Sort::Painter);
        let mut shown = None;
        frame.space(camera.sun([1.0, 2.0, 3.0]).background(Some(Color::hex(0x102030))), |frame| {
            let tube = Tube::at(s, 1.5, 0.75).rings(20, 2).sides(7, 5.0).turn(0.5, 0.1).lights(|j, _, _, _| j % 2 == 0);
            let tube = tube.shape(|j, p, t, a| 1.0 + ((j + p) as f64 + t + a) / 90.0);
            let tube = tube.panel(|j, p, _, _| if (j + p) % 3 == 0 { Color::hex(0x804020) } else { Color::CLEAR });
            let tube = tube.look(|p, _, _, look| {
                [look.ring, look.rail, look.light_color] = [0xff0000, 0x00ff00, 0xffff00].map(Color::hex);
                (look.width, look.glow, look.light_size) = (p as f64 / 200.0, 2.0, 0.1);
            });
            frame.tube(&line, tube);
            frame.place(frame.along(&line, 6.0));
            let pen = Pen { color: Color::WHITE, width: 0.2, glow: 1.0 };
            frame.point3([0.0; 3], pen);
            frame.line3([0.0; 3], [1.0, 0.0, 0.0], pen);
            frame.polygon3(&[[0.0; 3], [-1.0, 0.0, 0.0], [0.0, 1.0, 0.0]], Color::hex(0x0000ff), Some(pen));
            shown = frame.project([0.0, -0.5, 0.0]);
        });
        let [x, y, _] = shown.unwrap();
        frame.rect([x, y, 3.0, 3.0], Color::WHITE);
    }
}

#[derive(Default)]
struct Listener;

impl Effect for Listener {
    fn frame(&mut self, frame: &mut Frame) {
        let spectrum = [frame.fft(40, 50), frame.fft_smooth(40, 50), frame.fft_integral(40, 50)];
        spectrum.into_iter().chain([frame.beat(), frame.track("x")]).for_each(|it| frame.print(&format!("{it:.6}")));
    }
}

adit_sdk::export!(|plugin| {
    plugin.effect::<Counter>("counter", "");
    plugin.effect::<Counter>("zoomer", "It hides the built-in one.");
    plugin.effect::<Sampler>("sampler", "");
    plugin.effect::<Spatial>("spatial", "");
    plugin.effect::<Listener>("listener", "");
    plugin.shapeshifter("cave", "It hides the built-in one.", |j, _, _, _| 1.0 + j as f64 / 50.0);
    plugin.switcher("odd", "", |j, _, _, _| j % 2 == 1);
});
