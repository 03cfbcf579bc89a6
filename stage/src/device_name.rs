//! Finds a device by what a user would type of its name.

/// The one with this whole name, or else the only one that holds it, in any letter case.
pub(crate) fn device_named<T>(name: &str, mut devices: Vec<(String, T)>) -> Result<T, String> {
    let (wanted, names): (_, Vec<String>) =
        (name.to_lowercase(), devices.iter().map(|(name, _)| name.clone()).collect());
    let holders: Vec<usize> = (0..names.len()).filter(|&index| names[index].to_lowercase().contains(&wanted)).collect();
    match (holders.iter().find(|&&index| names[index].to_lowercase() == wanted), &holders[..]) {
        (Some(&index), _) | (None, &[index]) => Ok(devices.swap_remove(index).1),
        _ if names.is_empty() => Err("there are no inputs".into()),
        (_, []) => Err(format!("no input is named '{name}'; the choices are {}", names.join(", "))),
        _ => Err(format!("several inputs are named '{name}'; the choices are {}", names.join(", "))),
    }
}
