//! Profiles.

mod plans;
mod profiles;
