//! The files that an audit uses besides the records.

use crate::core::{Commitment, Hash};
use crate::record::{History, Input, UserSeeds, in_json};
use crate::settings::SettingOverrides;
use crate::verify::ResolvedEpoch;
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::BTreeMap;

keywords! {
    pub enum Role {
        Plan = "plan",
        Profile = "profile",
        Seeds = "seeds",
        Strategy = "strategy",
        Original = "original",
        Live = "live",
        Since = "since",
    }
}

in_json!(Role);

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Document {
    pub role: Role,
    /// The file without its folders, or the name of a built-in profile.
    pub name: String,
    pub sha256: Commitment,
}

/// What the input was converted from.
pub struct Original {
    pub hashes: Vec<Commitment>,
    /// `None` if this program cannot read the original's format.
    pub history: Option<History>,
}

impl Original {
    pub fn read(files: &[Vec<u8>], supplied: &UserSeeds, given: &SettingOverrides) -> Self {
        let inputs = files.iter().map(|bytes| Ok(Input::bytes("original", bytes)));
        let hashes = files.iter().map(|bytes| Hash::Sha256.of(bytes)).collect();
        let history = History::read(inputs, supplied, given, true).ok();
        Self { hashes, history: history.filter(|history| history.round_count > 0) }
    }
}

/// The hash of a built-in profile is that of what `bjverify profiles NAME --toml` prints.
pub(super) fn with_built_in_profiles(
    files: &[Document],
    epochs: &[ResolvedEpoch],
) -> Vec<Document> {
    let mut documents = files.to_vec();
    let profiles = epochs.iter().map(|epoch| &epoch.table.profile);
    let built_in: BTreeMap<&String, &String> =
        profiles.filter(|it| it.path.is_none()).map(|it| (&it.name, &it.text)).collect();
    for (name, text) in built_in {
        let sha256 = Hash::Sha256.of(text.as_bytes());
        documents.push(Document { role: Role::Profile, name: name.clone(), sha256 });
    }
    documents.sort_by_key(|document| document.role);
    documents
}
