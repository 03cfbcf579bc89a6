//! Released scripts keep the globals that later became names of the API.
