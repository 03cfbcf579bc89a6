//! Meshes, and the solids that a space makes of them.

use std::sync::Arc;

use adit_engine::canvas::Picture;
use adit_engine::space::{Mesh, Solid};
use glam::DVec3;
use mlua::{MetaMethod, MultiValue, Result, UserData, UserDataFields, Value};

use super::call::{Call, Parsed, boolean, expected, number, string};
use super::canvases::handle;
use super::center_lines::{pose, vector};
use super::{Class, Declaration, Field, Section, space};
use crate::offscreen::Handle;

pub(super) const SECTION: Section = Section {
    title: "Meshes",
    about: "",
    functions: &[
        Declaration {
            name: "mesh",
            parameters: "path: string",
            returns: "mesh: Mesh",
            help: "Reads a Wavefront OBJ file under the script's folder, of up to 250,000 triangles. What is up in \
                   the file is up in the picture. Materials are not read.",
            call: |call| {
                let path = call.argument(0, string)?;
                let mesh = call.host.canvases.load_asset(call.lua, |assets, supply| assets.mesh(&path, supply));
                call.reply(MeshHandle(mesh.map_err(|why| call.error(why))?))
            },
        },
        Declaration {
            name: "solid",
            parameters: "mesh: Mesh, settings?: Solid",
            returns: "",
            help: "Adds a mesh to a `space`. The camera's `sun` lights it, or else a lamp on the camera does.",
            call: solid,
        },
    ],
};

pub(super) const SOLID: Class = Class {
    name: "Solid",
    fields: &[
        Field::whole("pose", "Pose", "the origin", "Where the mesh is, and how it is turned."),
        Field::whole("scale", "number|Vector", "1", "How much to enlarge it, in all or along each of its axes."),
        Field::whole("color", "Color", "white", "Its colour, which also tints the texture."),
        Field::whole(
            "texture",
            "Canvas",
            "none",
            "A picture, which the file's texture coordinates lay on the mesh. Its transparent parts are holes.",
        ),
        Field::whole(
            "mirror",
            "boolean",
            "false",
            "Takes the texture for a picture of a shiny ball, and makes the mesh shine alike. This needs no texture \
             coordinates.",
        ),
        Field::whole("shine", "number", "0", "The brightness of its highlight, from 0 to 1."),
        Field::whole(
            "smooth",
            "boolean",
            "true",
            "Shades by the file's normals. If it has none, edges of over 60° stay sharp. `false` shows every face.",
        ),
    ],
};

struct MeshHandle(Arc<Mesh>);

impl UserData for MeshHandle {
    fn add_fields<F: UserDataFields<Self>>(fields: &mut F) {
        fields.add_meta_field(MetaMethod::Type, "mesh");
        fields.add_field_method_get("triangles", |_, mesh| Ok(mesh.0.triangle_count()));
        fields.add_field_method_get("min", |_, mesh| Ok(mesh.0.bounds[0].to_array()));
        fields.add_field_method_get("max", |_, mesh| Ok(mesh.0.bounds[1].to_array()));
    }
}

fn mesh(value: &Value) -> Parsed<Arc<Mesh>> {
    let mesh = value.as_userdata().and_then(|data| data.borrow::<MeshHandle>().ok());
    mesh.map_or_else(|| expected("what mesh() returns", value), |mesh| Ok(mesh.0.clone()))
}

fn solid(call: &Call) -> Result<MultiValue> {
    let mesh = call.argument(0, mesh)?;
    let settings = call.settings_at(1, &SOLID)?;
    let usual = Solid::default();
    let scale = |value: &Value| if value.is_table() { vector(value) } else { number(value).map(DVec3::splat) };
    let solid = Solid {
        pose: call.field(&settings, "pose", pose)?.unwrap_or(usual.pose),
        scale: call.field(&settings, "scale", scale)?.unwrap_or(usual.scale),
        color: call.field(&settings, "color", |value| call.ink(value))?.map_or(usual.color, |ink| ink.color),
        texture: call.field(&settings, "texture", handle)?.map(|canvas| texture(call, canvas)).transpose()?,
        is_mirror: call.field(&settings, "mirror", boolean)?.unwrap_or(usual.is_mirror),
        is_smooth: call.field(&settings, "smooth", boolean)?.unwrap_or(usual.is_smooth),
        shine: call.number_or(&settings, "shine", usual.shine)?,
    };
    if solid.texture.is_some() && !solid.is_mirror && !mesh.has_texture_coordinates {
        call.host
            .warn(call.lua, "solid: the mesh has no texture coordinates; export it with UVs, or set mirror = true");
    }
    space::add(call, |space| space.solid(&mesh, solid))
}

/// A space copies each canvas once, however many solids wear it.
fn texture(call: &Call, canvas: Handle) -> Result<Arc<Picture>> {
    canvas.refresh(call.lua).map_err(|why| call.error(why))?;
    let textures = &call.host.textures;
    if let Some((_, picture, _)) = textures.borrow().iter().find(|(known, ..)| known.is_same(&canvas)) {
        return Ok(picture.clone());
    }
    let picture = canvas.with(|canvas| canvas.to_picture());
    // An image that has not been painted on is shared, and costs nothing more.
    let bytes = if Arc::strong_count(&picture) == 1 { Picture::bytes_for(picture.size()) } else { 0 };
    let reserved = call.host.canvases.reserve(call.lua, bytes).map_err(|why| call.error(format!("a texture {why}")))?;
    textures.borrow_mut().extend(call.host.space.borrow().is_some().then(|| (canvas, picture.clone(), reserved)));
    Ok(picture)
}
