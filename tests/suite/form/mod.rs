//! Links, and what players paste.

mod links;
mod paste;
