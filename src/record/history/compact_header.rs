//! A header in the compact form that an epoch keeps. A history may have a new seed pair in every
//! round, so neighbouring pairs share one copy of the fields that they have in common.

use crate::core::{ClientSeed, Commitment, Inputs, PublicInputs, ServerSeed};
use crate::record::{Header, OpaqueJson};
use std::sync::Arc;

#[derive(Debug, Clone, Default)]
pub struct CompactHeader {
    pub server_seed: Option<ServerSeed>,
    pub commitment: Option<Commitment>,
    pub next_commitment: Option<Commitment>,
    pub client_seed: Option<ClientSeed>,
    /// A list and not a map, since the smallest map takes half a kilobyte.
    inputs: Box<[(String, String)]>,
    pub epoch: Option<u64>,
    pub time: Option<OpaqueJson>,
    /// Every other field.
    pub rest: Arc<Header>,
}

impl CompactHeader {
    pub(crate) fn new(mut header: Header, neighbour: Option<&Self>) -> Self {
        Self {
            server_seed: header.server_seed.take(),
            commitment: header.commitment.take(),
            next_commitment: header.next_commitment.take(),
            client_seed: header.client_seed.take(),
            inputs: header.inputs.take().unwrap_or_default().0.into_iter().collect(),
            epoch: header.epoch.take(),
            time: header.time.take(),
            rest: match neighbour {
                Some(neighbour) if *neighbour.rest == header => neighbour.rest.clone(),
                _ => Arc::new(header),
            },
        }
    }

    pub fn whole(&self) -> Header {
        self.clone().into_whole()
    }

    pub(crate) fn into_whole(self) -> Header {
        Header {
            inputs: Some(self.inputs()).filter(|inputs| !inputs.0.is_empty()),
            server_seed: self.server_seed,
            commitment: self.commitment,
            next_commitment: self.next_commitment,
            client_seed: self.client_seed,
            epoch: self.epoch,
            time: self.time,
            ..Arc::unwrap_or_clone(self.rest)
        }
    }

    pub fn inputs(&self) -> Inputs {
        Inputs(self.inputs.iter().cloned().collect())
    }

    pub fn public(&self) -> PublicInputs {
        PublicInputs { client: self.client_seed.clone(), inputs: self.inputs() }
    }
}
