//! Obeys `CUDA_VISIBLE_DEVICES`, the variable by which a cluster's scheduler tells a job which
//! NVIDIA cards it may use. Vulkan ignores that variable, so this module filters the list of
//! adapters.

use std::sync::Once;
use std::{env, fs};

use wgpu::AdapterInfo;

const VARIABLE: &str = "CUDA_VISIBLE_DEVICES";
/// NVIDIA's PCI vendor number.
pub const NVIDIA: u32 = 0x10de;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Card {
    /// Its address on the PCI bus, which also decides its index.
    address: String,
    model: String,
    uuid: Option<String>,
}

/// Drops the NVIDIA cards that the variable leaves out, or warns if it cannot tell which those are.
pub fn retain(adapters: &mut Vec<wgpu::Adapter>) {
    let Ok(list) = env::var(VARIABLE) else { return };
    let is_nvidia = |info: &AdapterInfo| info.vendor == NVIDIA;
    let infos = Vec::from_iter(adapters.iter().map(wgpu::Adapter::get_info).filter(is_nvidia));
    // OpenGL lists a card again, with no address.
    let mut cards =
        Vec::from_iter(infos.iter().filter(|it| !it.device_pci_bus_id.is_empty()).map(card));
    cards.sort();
    cards.dedup();
    let is_in_bus_order = env::var("CUDA_DEVICE_ORDER").is_ok_and(|order| order == "PCI_BUS_ID");
    match addresses(&list, &cards, is_in_bus_order) {
        Some(wanted) => adapters.retain(|adapter| {
            let info = adapter.get_info();
            !is_nvidia(&info) || wanted.contains(&&*info.device_pci_bus_id)
        }),
        None if infos.is_empty() => {}
        None => {
            static WARNING: Once = Once::new();
            WARNING.call_once(|| {
                log::warn!("{VARIABLE}={list} could not be matched to the cards here, so any may be used; choose with --adapter")
            });
        }
    }
}

fn card(info: &AdapterInfo) -> Card {
    let address = info.device_pci_bus_id.clone();
    let facts = fs::read_to_string(format!("/proc/driver/nvidia/gpus/{address}/information"));
    let uuid = facts.ok().and_then(|facts| {
        facts.lines().find_map(|line| Some(line.strip_prefix("GPU UUID:")?.trim().to_owned()))
    });
    Card { address, model: info.name.clone(), uuid }
}

/// The addresses of the `cards` that `list` names, by index or by the start of a UUID. `None` if an
/// entry names no card for certain.
fn addresses<'a>(list: &str, cards: &'a [Card], is_in_bus_order: bool) -> Option<Vec<&'a str>> {
    // By default CUDA numbers the fastest model first, by a measure of its own. So an index is
    // certain only if CUDA was told to use bus order, or all the cards are the same model.
    let has_indices = is_in_bus_order || cards.iter().all(|card| card.model == cards[0].model);
    let address = |entry: &str| {
        let card = match entry.parse::<usize>() {
            Ok(index) => cards.get(index).filter(|_| has_indices),
            Err(_) => {
                let has_uuid =
                    |card: &&Card| card.uuid.as_ref().is_some_and(|it| it.starts_with(entry));
                let mut named = cards.iter().filter(has_uuid);
                named.next().filter(|_| named.next().is_none())
            }
        };
        card.map(|card| &*card.address)
    };
    // CUDA stops reading at any of these entries, so a list that starts with one hides every card.
    let entries =
        list.split(',').map(str::trim).take_while(|it| !["", "-1", "NoDevFiles"].contains(it));
    entries.map(address).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cards_are_matched_by_index_or_uuid_only_where_that_is_certain() {
        let card = |address: &str, model: &str| Card {
            address: address.into(),
            model: model.into(),
            uuid: Some(format!("GPU-{address}f00d")),
        };
        let alike = [card("1a", "H100"), card("3b", "H100"), card("c0", "H100")];
        for (list, expected) in [
            ("2, 0", Some(vec!["c0", "1a"])),
            ("GPU-3b", Some(vec!["3b"])),
            ("1,-1,2", Some(vec!["3b"])),
            ("", Some(vec![])),
            ("3", None),
            ("GPU-", None),
            ("MIG-1a", None),
        ] {
            assert_eq!(addresses(list, &alike, false), expected, "{list}");
        }
        let mixed = [card("1a", "T4"), card("3b", "H100")];
        assert_eq!(
            [false, true].map(|by_bus| addresses("1", &mixed, by_bus)),
            [None, Some(vec!["3b"])]
        );
    }
}
