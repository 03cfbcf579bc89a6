//! Vectors, poses and centre lines as Lua values.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use adit_engine::space::{Bishop, CenterLine, Curve, CurveError, Pose};
use glam::DVec3;
use mlua::{Error as LuaError, Function, MultiValue, Result, Table, UserData, Value};

use super::call::{Call, Parsed, expected, number};
use super::formulas::wrong_result;
use super::{Class, Declaration, Field, Section};

pub(super) const SECTION: Section = Section {
    title: "Poses and centre lines",
    about: "A pose is a table of four vectors: `at`, and the axes `right`, `down` and `forward`. A centre line is a \
            function of `s` that returns `x, y, z`, or what `bishop` makes of one.",
    functions: &[
        Declaration {
            name: "pose",
            parameters: "settings?: Placement",
            returns: "pose: Pose",
            help: "Makes a pose. It starts at `from`, steps by `at` along that pose's axes, faces `look_at`, and then \
                   turns by yaw, pitch and roll, in that order.",
            call: placed,
        },
        Declaration {
            name: "along",
            parameters: "line: CenterLine, s: number",
            returns: "pose: Pose",
            help: "The pose at `s`, facing along the line. Its `right` is level, unless `bishop` made the line.",
            call: |call| {
                let line = call.argument(0, Line::read)?;
                let s = call.argument(1, number)?;
                let pose = line.follow(call, |line| line.pose(s))?.inspect_err(|&error| warn(call, error));
                call.reply(pose_table(call, pose.unwrap_or(Pose::NOWHERE))?)
            },
        },
        Declaration {
            name: "travel",
            parameters: "line: CenterLine, s: number, distance: number",
            returns: "s: number",
            help: "The `s` that lies `distance` further along the line, measured on its arc.",
            call: |call| {
                let line = call.argument(0, Line::read)?;
                let s = call.argument(1, number)?;
                let distance = call.argument(2, number)?;
                let reached = line.follow(call, |line| line.travel(s, distance))?;
                call.reply(reached.inspect_err(|&error| warn(call, error)).unwrap_or(s))
            },
        },
        Declaration {
            name: "bishop",
            parameters: "curve: Curve, period?: number",
            returns: "line: CenterLine",
            help: "A centre line whose axes never flip, even in a loop. With `period` it is closed, and its axes meet \
                   themselves there. It remembers its way, so make it once, from a function that does not change.",
            call: |call| {
                let function = call.argument(0, Line::read)?.function;
                let period = call.optional(1, |value| match number(value)? {
                    period if period > 0.0 && period.is_finite() => Ok(period),
                    _ => expected("above 0", value),
                })?;
                let line = call.lua.create_userdata(Frames(Rc::new(Bishop::new(period).into())))?;
                line.set_user_value(function)?;
                call.reply(line)
            },
        },
    ],
};

pub(super) const PLACEMENT: Class = Class {
    name: "Placement",
    fields: &[
        Field::whole("from", "Pose", "the origin", "Where to start."),
        Field::whole("at", "Vector", "`{0, 0, 0}`", "The step: right, down and forward."),
        Field::whole("look_at", "Vector", "none", "A point to face from there, with `right` level."),
        Field::whole("yaw", "number", "0", "Turns to the right."),
        Field::whole("pitch", "number", "0", "Turns downwards."),
        Field::whole("roll", "number", "0", "Turns clockwise."),
    ],
};

fn placed(call: &Call) -> Result<MultiValue> {
    let settings = call.settings(&PLACEMENT)?;
    let [yaw, pitch, roll] = ["yaw", "pitch", "roll"].map(|name| call.field(&settings, name, number));
    let from = call.field(&settings, "from", pose)?.unwrap_or(Pose::ORIGIN);
    let step = call.field(&settings, "at", vector)?.unwrap_or_default();
    let turns = [yaw?, pitch?, roll?].map(Option::unwrap_or_default);
    let placed = match call.field(&settings, "look_at", vector)? {
        Some(target) => from.moved(step, [0.0; 3]).looking_at(target).moved(DVec3::ZERO, turns),
        None => from.moved(step, turns),
    };
    call.reply(pose_table(call, placed)?)
}

pub(super) fn warn(call: &Call, error: CurveError) {
    call.host.warn(call.lua, format!("{}: {error}", call.declaration.name));
}

/// `{x, y, z}`, by place or by name.
pub(super) fn vector(value: &Value) -> Parsed<DVec3> {
    let coordinate = |index: usize, name: &str| {
        let table = value.as_table()?;
        table.raw_get(index).ok().filter(|value: &Value| !value.is_nil()).or_else(|| table.raw_get(name).ok())
    };
    match [(1, "x"), (2, "y"), (3, "z")].map(|(index, name)| number(&coordinate(index, name)?).ok()) {
        [Some(x), Some(y), Some(z)] => Ok(DVec3::new(x, y, z)),
        _ if value.is_table() => Err("must hold three numbers, {x, y, z}".into()),
        _ => expected("{x, y, z}", value),
    }
}

pub(super) fn pose(value: &Value) -> Parsed<Pose> {
    match ["at", "forward", "right"].map(|name| vector(&value.as_table()?.raw_get(name).ok()?).ok()) {
        [Some(at), Some(forward), Some(right)] => Ok(Pose::facing(at, forward, right)),
        _ => expected("what pose or along returns", value),
    }
}

fn pose_table(call: &Call, Pose { at, axes }: Pose) -> Result<Table> {
    let vectors = [("at", at), ("right", axes.x_axis), ("down", axes.y_axis), ("forward", axes.z_axis)];
    call.lua.create_table_from(vectors.map(|(name, vector)| (name, vector.to_array())))
}

/// What `bishop` returns. Its function is its user value, where Lua's collector can see it.
struct Frames(Rc<RefCell<Bishop>>);

impl UserData for Frames {}

pub(super) struct Line {
    function: Function,
    bishop: Option<Rc<RefCell<Bishop>>>,
}

impl Line {
    pub fn read(value: &Value) -> Parsed<Self> {
        let made = || {
            let data = value.as_userdata()?;
            Some(Self { function: data.user_value().ok()?, bishop: Some(data.borrow::<Frames>().ok()?.0.clone()) })
        };
        let plain = value.as_function().map(|function| Self { function: function.clone(), bishop: None });
        plain.or_else(made).map_or_else(|| expected("a function of s, or what bishop returns", value), Ok)
    }

    /// After an error in the function, the line is NaN until `work` ends, and the error is raised then.
    pub fn follow<T>(&self, call: &Call, work: impl FnOnce(CenterLine) -> T) -> Result<T> {
        let failure: Cell<Option<LuaError>> = None.into();
        let point = |s: f64| {
            let point = failure.take().map_or_else(|| self.point(call, s), Err);
            point.map_err(|error| failure.set(Some(error))).unwrap_or(DVec3::NAN)
        };
        let outcome = work(CenterLine { curve: Curve(&point), bishop: self.bishop.as_deref() });
        failure.take().map_or(Ok(outcome), Err)
    }

    fn point(&self, call: &Call, s: f64) -> Result<DVec3> {
        let (x, y, z): (Value, Value, Value) = self.function.call(s)?;
        match [&x, &y, &z].map(number) {
            [Ok(x), Ok(y), Ok(z)] => Ok(DVec3::new(x, y, z)),
            _ => vector(&x)
                .map_err(|_| wrong_result(call, &self.function, "centre line", "must be three numbers: x, y, z")),
        }
    }
}
