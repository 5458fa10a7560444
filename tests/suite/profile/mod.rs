//! Profiles.

mod profiles;
