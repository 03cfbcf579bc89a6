//! The tunnel in Canvas 2D, with only what a script uses.
//!
//! Formulas have `j`, `p`, `t`, `u` for the angle, `x` for the distance and `w` for the time. The engine keeps to
//! capitals from the alphabet's end, which the printer never takes for itself: `Z` counts layers, `S` is
//! a layer's scale, `U` its fade and `V` its outline.

use adit_sdk::defaults;

use super::colors::Color;
use super::fields::Fields;
use super::shorten::Use;
use crate::error::Result;

pub(super) fn write(fields: &mut Fields, is_faithful: bool) -> Result<String> {
    let seconds = fields.script.length.map_or("w/=1e3".into(), |length| format!("w=w/1e3%{length}"));
    let mut frame = format!("requestAnimationFrame(_);{seconds};");
    frame += &format!("t={};", fields.position()?);
    let layers = fields.count("layers", defaults::LAYERS.into())?.named("$", &mut frame);
    let sides = fields.count("sides", defaults::SIDES.into())?.named("Y", &mut frame);
    let arc = fields.number("arc", Use::Whole, defaults::ARC)?;
    fields.set_points(&sides, &arc)?;
    let angle = match (sides.value, arc.value) {
        (Some(sides), _) => format!("(j-{})*({})/{sides}", sides / 2.0 - 0.5, arc.code),
        _ => format!("((j+.5)/Y-.5)*({})", arc.code),
    };
    let fade = match layers.value {
        Some(layers @ 4.0..) => format!("min(x,1,4-x/{})", layers / 4.0),
        _ => format!("min(x,1)*min(1,({0}-x)/max(1,{0}/4))", layers.code),
    };
    let background = fields.color("background", Use::Whole, defaults::BACKGROUND)?;
    if background.has_alpha {
        return Err(fields.refuse("background", "an entry's background is opaque"));
    }
    frame += "a.width|=0;";
    frame += &if background.code == "'#000'" { String::new() } else { format!("fillStyle={};", background.code) };
    frame += "fillRect(0,0,a.width,a.height);translate(a.width/2,a.height/2);";
    let layer = format!("{}S=a.height/x;U={fade};V=new Path2D;", fields.layer());

    let blend = fields.blend()?;
    let clips = fields.clips()?;
    let color = fields.color("color", Use::Layer, defaults::COLOR)?;
    let lights = lights(fields)?;
    let gate = gate(fields)?;
    let opacity = fields.number(
        "opacity",
        Use::Level,
        if color.has_alpha || blend.is_empty() { 1.0 } else { defaults::OPACITY },
    )?;
    let fill = format!("fillStyle={};globalAlpha=U*({});fill(V);", color.code, opacity.code).replace("U*(1)", "U");
    let point = format!("u={angle};R={};{}", fields.turns("shape")?.unwrap_or("1".into()), place(fields)?);
    let clip = if clips { "clip(V)" } else { "" };
    let layers = layers.code;
    let sides = sides.code;
    let [before, each] = lights;
    frame += &if blend == "lighter" && !is_faithful {
        format!(
            "globalCompositeOperation='lighter';for(Z=0;Z++<{layers};){{{layer}{before}for(j=0;j<{sides};j++){{{point}{each}}}{gate}{fill}{clip}}}"
        )
    } else {
        // A far fill would cover near lights and gates, so all fills go first.
        let gate = if is_faithful { format!("globalCompositeOperation='source-over';{gate}") } else { gate };
        let blend = if blend.is_empty() { "source-over" } else { blend };
        format!(
            "for(Q=2;Q--;restore())for(save(),Z=0;Z++<{layers};)\
             {{globalCompositeOperation=Q?'{blend}':'lighter';{layer}{before}for(j=0;j<{sides};j++){{{point}if(!Q){{{each}}}}}if(Q){{{fill}}}else{{{gate}}}{clip}}}"
        )
    };
    Ok(format!("with(Math)with(c)(_=w=>{{{frame}}})(0)").replace("Math.", ""))
}

/// Adds the point to the outline, and leaves it in `X` and `R`.
fn place(fields: &mut Fields) -> Result<String> {
    let roll = fields.number("roll", Use::Layer, 0.0)?;
    let turn = if roll.value == Some(0.0) { String::new() } else { format!("u+=({});", roll.code) };
    let [x, y] = fields.center()?.map(|it| (it.value != Some(0.0)).then(|| format!("({})", it.code)));
    let x = x.map_or("S*R*sin(u)".into(), |x| format!("S*({x}+R*sin(u))"));
    Ok(format!("{turn}V.lineTo(X={x},R={});", y.map_or("-S*R*cos(u)".into(), |y| format!("S*({y}-R*cos(u))"))))
}

/// What runs once for a layer, and what for each point. A halo is four fainter discs.
fn lights(fields: &mut Fields) -> Result<[String; 2]> {
    let Some(level) = fields.turns("lights")? else { return Ok(Default::default()) };
    let Color { code: color, .. } = fields.color("light_color", Use::Layer, defaults::LIGHT_COLOR)?;
    let size = fields.number("light_size", Use::Layer, defaults::LIGHT_SIZE)?;
    let glow = fields.number("light_glow", Use::Layer, defaults::LIGHT_GLOW)?;
    let radius = size.value.map_or(format!("S/2*({})", size.code), |size| format!("S/{}", (2e3 / size).round() / 1e3));
    let each = match glow.value {
        Some(0.0) => format!("beginPath();arc(X,R,{radius},0,7);globalAlpha=U*({level});fill();"),
        _ => {
            let alpha = if glow.value == Some(1.0) {
                "U*C/W**2.6".into()
            } else {
                format!("U*C*min(1,W>1?({})/W**2.6:1)", glow.code)
            };
            format!("for(C=({level}),W=6;C&&--W;fill())beginPath(),arc(X,R,W*{radius},0,7),globalAlpha={alpha};")
        }
    };
    Ok([format!("fillStyle={color};"), each])
}

fn gate(fields: &mut Fields) -> Result<String> {
    let level = fields.number("gate", Use::Brightness, 0.0)?;
    if level.value == Some(0.0) {
        return Ok(String::new());
    }
    let color = fields.color("gate_color", Use::Layer, defaults::GATE_COLOR)?;
    let width = fields.number("gate_width", Use::Layer, defaults::GATE_WIDTH)?;
    let width = width.value.map_or(format!("S*({})", width.code), |width| format!("S/{}", (1e3 / width).round() / 1e3));
    Ok(format!("V.closePath();strokeStyle={};lineWidth={width};globalAlpha=U*({});stroke(V);", color.code, level.code))
}
