//! Tracker modules as music.
