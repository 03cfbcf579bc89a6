//! Wavefront OBJ. Its y is up and its z is towards the viewer, so it is turned over to stand upright in a space.

use glam::{DVec2, DVec3};
use tobj::LoadError;

use super::MakeRoom;
use super::triangulate::triangulate;
use crate::files::source_text;
use crate::space::{MAX_CORNERS, Mesh, MeshCorner};

const MAX_TRIANGLES: usize = 250_000;
/// Of positions, normals and texture coordinates together.
const MAX_VECTORS: usize = 9 * MAX_TRIANGLES;
/// The word that starts a line of each list of vectors, and its name, in the order of a corner's indices.
const LISTS: [(&str, &str); 3] = [("v", "vertex"), ("vt", "texture coordinate"), ("vn", "normal")];

pub(super) fn decode(bytes: &[u8], make_room: MakeRoom) -> Result<Mesh, String> {
    let text = source_text(bytes).map_err(|_| "this is not text; export the mesh as Wavefront OBJ")?;
    let (geometry, count, totals) = geometry_lines(&text)?;
    let working = text.len() + 2 * geometry.len() + 2 * count * size_of::<[MeshCorner; 3]>() + Mesh::bytes_for(count);
    make_room(working)
        .and_then(|()| make_room(Mesh::bytes_for(count)))
        .map_err(|why| format!("a mesh of {count} triangles {why}"))?;

    check_indices(&geometry, totals)?;
    let mut unread = geometry.as_bytes();
    let options = tobj::LoadOptions { ignore_lines: true, ignore_points: true, ..Default::default() };
    let read = tobj::load_obj_buf(&mut unread, &options, |_| Err(LoadError::OpenFileFailed));
    let line = || geometry[..geometry.len() - unread.len()].lines().count();
    let (models, _) = read.map_err(|error| match error {
        LoadError::FaceVertexOutOfBounds | LoadError::FaceTexCoordOutOfBounds | LoadError::FaceNormalOutOfBounds => {
            "a face names a vertex, a normal or a texture coordinate of a later object".into()
        }
        LoadError::FaceParseError => format!("line {}: a face is a list of corners such as 1, 1/2 or 1/2/3", line()),
        LoadError::TexcoordParseError => format!("line {}: a texture coordinate needs two numbers", line()),
        _ => format!("line {}: a vertex or a normal needs three numbers", line()),
    })?;
    let mut triangles = Vec::with_capacity(count);
    for model in &models {
        add_triangles(&model.mesh, &mut triangles).ok_or("a vertex has a number that is NaN or infinite")?;
    }
    Ok(Mesh::new(&triangles))
}

fn list_of(word: &str) -> Option<usize> {
    LISTS.iter().position(|&(start, _)| start == word)
}

/// With comments, materials and all else left out, but each line in its place. It counts the triangles too, and each
/// list's vectors.
fn geometry_lines(text: &str) -> Result<(String, usize, [usize; 3]), String> {
    let mut geometry = String::new();
    let mut triangles = 0;
    let mut totals = [0; 3];
    let mut continued = String::new();
    for (number, line) in (1..).zip(text.lines()) {
        // Windows' programs print the normal of an empty face in these ways.
        let is_unset = line.starts_with("vn") && ["1.#IND", "1.#QNAN", "nan("].iter().any(|nan| line.contains(nan));
        let line = if is_unset { "vn 0 0 0" } else { line.split('#').next().unwrap_or_default().trim() };
        if let Some(start) = line.strip_suffix('\\') {
            continued.extend([start, " "]);
            geometry.push('\n');
            continue;
        }
        let line = &(std::mem::take(&mut continued) + line);
        let mut words = line.split_whitespace();
        match words.next() {
            Some(kind) if let Some(list) = list_of(kind) => {
                totals[list] += 1;
                // A colour may follow, and a texture's second number is optional.
                let numbers: Vec<&str> = words.chain((kind == "vt").then_some("0")).take(3).collect();
                geometry.extend([kind, " ", &numbers.join(" ")]);
            }
            Some("f") => {
                let corners = words.count();
                if corners > MAX_CORNERS {
                    return Err(format!("line {number}: a face is limited to {MAX_CORNERS} corners"));
                }
                triangles += corners.saturating_sub(2);
                geometry += if corners < 3 { "" } else { line };
            }
            // One object may have normals, and the next none.
            Some("o" | "g") => geometry += "o",
            _ => {}
        }
        geometry.push('\n');
        if triangles > MAX_TRIANGLES || totals.iter().sum::<usize>() > MAX_VECTORS {
            return Err(format!("a mesh is limited to {MAX_TRIANGLES} triangles, and {MAX_VECTORS} lines of numbers"));
        }
    }
    if triangles == 0 {
        Err("it has no faces, or is not Wavefront OBJ".into())
    } else {
        Ok((geometry, triangles, totals))
    }
}

/// The reader notices a wrong index only at the end of an object, and a huge one makes it panic.
fn check_indices(geometry: &str, totals: [usize; 3]) -> Result<(), String> {
    let mut so_far = [0; 3];
    for (number, line) in (1..).zip(geometry.lines()) {
        let mut words = line.split_whitespace();
        if let Some(list) = words.next().and_then(list_of) {
            so_far[list] += 1;
            continue;
        }
        for (list, index) in words.flat_map(|corner| corner.split('/').take(3).enumerate()) {
            let Ok(index) = index.parse::<i64>() else { continue };
            // The reader ignores a normal or a texture coordinate that is numbered 0, or of which the file has none.
            let is_left_out = list > 0 && (index == 0 || totals[list] == 0);
            if !is_left_out && (index == 0 || !(-so_far[list]..=totals[list] as i64).contains(&index)) {
                return Err(format!("line {number}: a face names a {} that is not there", LISTS[list].1));
            }
        }
    }
    Ok(())
}

/// Gives nothing if a place is not finite.
fn add_triangles(model: &tobj::Mesh, triangles: &mut Vec<[MeshCorner; 3]>) -> Option<()> {
    let vector = |numbers: &[f32], indices: &[u32], corner: usize| {
        let [x, y, z] = numbers.as_chunks().0.get(*indices.get(corner)? as usize)?.map(f64::from);
        Some(DVec3::new(x, -y, -z)).filter(|vector| vector.is_finite())
    };
    let corner = |corner: usize| {
        let texel =
            model.texcoord_indices.get(corner).and_then(|&index| model.texcoords.as_chunks().0.get(index as usize));
        Some(MeshCorner {
            at: vector(&model.positions, &model.indices, corner)?,
            normal: vector(&model.normals, &model.normal_indices, corner).and_then(DVec3::try_normalize),
            on_texture: texel.map(|&[u, v]| DVec2::new(u.into(), 1.0 - f64::from(v))).filter(|place| place.is_finite()),
        })
    };
    let mut first = 0;
    // With only triangles, there are no counts.
    let mut counts = model.face_arities.iter().map(|&count| count as usize);
    while first < model.indices.len() {
        let end = first + counts.next().unwrap_or(3);
        let corners: Vec<MeshCorner> = (first..end).map(corner).collect::<Option<_>>()?;
        let places: Vec<DVec3> = corners.iter().map(|corner| corner.at).collect();
        triangles.extend(triangulate(&places).into_iter().map(|triangle| triangle.map(|index| corners[index])));
        first = end;
    }
    Some(())
}
