//! Every call of the SDK that a whole demo needs. It draws what `DEMO_IN_LUA` in the tests does.

use adit_sdk::{Align, Blit, BlitBlend, Camera, Color, Demo, Effect, Frame, Scene, Solid, Wrap};

#[derive(Default)]
struct Whole;

impl Effect for Whole {
    fn frame(&mut self, frame: &mut Frame) {
        frame.scenes(&[Scene::new("flat", 0.0), Scene::new("deep", 1.0).fade(2.0)], |frame, cue| {
            let image = frame.image("p.png");
            if cue.index == 0 {
                let font = frame.font("f.ttf");
                let blit = Blit::at([70.0, 40.0]).scale([2.0, 3.0]).angle(0.5).from([1.0, 2.0, 5.0, 4.0]);
                frame.blit(
                    image,
                    blit.color(Color::hex(0xffff00)).blend(BlitBlend::Add).wrap(Wrap::Mirror).smooth(false),
                );
                frame.blur(1.5);
                frame.transform([20.0, 10.0], 0.25, [1.5, 1.25], |frame| {
                    frame.text_in(font, "LT", [30.0, 5.0], Color::WHITE, 30.0, Align::Center);
                });
                let [width, height] = frame.measure(font, "LT", 30.0);
                let row = frame.row();
                let red = f64::from(frame.sample(image, [3.0, 1.0])[0]);
                let sides = [image.width() as f64, image.height() as f64];
                for number in [width, height, red, sides[0], sides[1], row.row, cue.time, cue.progress] {
                    frame.print(&format!("{number:.4}"));
                }
            } else {
                let mesh = frame.mesh("m.obj");
                frame.space(Camera::at(frame.look_at([1.0, -2.0, -4.0], [0.0; 3])), |frame| {
                    let solid = Solid::at(adit_sdk::Pose::ORIGIN).scale([1.0, 0.75, 1.0]).color(Color::hex(0x00ffff));
                    frame.solid(mesh, solid.texture(image).shine(0.5).smooth(false));
                });
                frame.bloom(0.25, 5.0, 2.0);
                frame.print(&format!("{:.4}", mesh.bounds()[1][0]));
                frame.print(&format!("{:.4}", cue.progress));
                frame.print(&format!("{:.4}", frame.fft(40, 50)));
            }
        });
    }

    fn sound(&mut self, time: f64) -> [f32; 2] {
        [(time * 6000.0).sin() as f32 / 2.0, 0.0]
    }
}

adit_sdk::export!(|plugin| plugin.demo::<Whole>("whole", "", Demo::default().length(5.0).bpm(100.0).own_sound()));
