//! Gems and metals in the families that a customer asks for them by.

use crate::{Gem, Metal, options::Materials};

/// A family's name, and its members' names in the order that they are shown. The last family also takes the unlisted.
type Table = [(&'static str, &'static str)];

#[rustfmt::skip]
const GEMS: &Table = &[
    ("White",  "diamond moissanite white-sapphire cubic-zirconia quartz glass-crystal"),
    ("Red",    "ruby garnet rhodolite spinel pink-sapphire pink-tourmaline pink-diamond morganite"),
    ("Yellow", "yellow-diamond champagne-diamond yellow-sapphire citrine topaz"),
    ("Green",  "emerald tsavorite demantoid tourmaline peridot alexandrite jade"),
    ("Blue",   "sapphire tanzanite aquamarine blue-diamond blue-topaz london-blue-topaz zircon paraiba-tourmaline iolite amethyst"),
    ("Pearl",  "pearl pink-pearl golden-pearl black-pearl"),
    ("Other",  "opal black-opal moonstone star-sapphire star-ruby cats-eye turquoise onyx black-diamond enamel"),
];

#[rustfmt::skip]
const METALS: &Table = &[
    ("Yellow gold", "yellow-gold 9k-yellow-gold 10k-yellow-gold 14k-yellow-gold 18k-yellow-gold 22k-yellow-gold 24k-yellow-gold"),
    ("White gold",  "white-gold 9k-white-gold 14k-white-gold 18k-white-gold 14k-palladium-white-gold 18k-nickel-white-gold unplated-white-gold rhodium black-rhodium"),
    ("Rose gold",   "rose-gold 9k-rose-gold 14k-rose-gold 18k-rose-gold"),
    ("Other",       "platinum palladium silver steel titanium brass"),
];

/// Materials that are shown together.
pub struct Family<T> {
    /// The family's name, such as `Blue` or `Rose gold`.
    pub name: &'static str,
    /// Each member, with the name that a flag takes.
    pub members: Vec<(String, T)>,
}

/// The families of gems, and one of the shop's own if it has named any.
pub fn gems(materials: &Materials) -> Vec<Family<Gem>> {
    let own = materials.own_gem.iter().map(|own| (own.name.clone(), own.value));
    sorted(GEMS, Gem::all().map(|gem| (gem.name().unwrap_or_default(), gem)), own.collect())
}

/// The families of metals, and one of the shop's own if it has named any.
pub fn metals(materials: &Materials) -> Vec<Family<Metal>> {
    let own = materials.own_metal.iter().map(|own| (own.name.clone(), own.value));
    sorted(METALS, Metal::all().map(|metal| (metal.name(), metal)), own.collect())
}

fn sorted<T>(table: &Table, all: impl Iterator<Item = (&'static str, T)>, own: Vec<(String, T)>) -> Vec<Family<T>> {
    let place = |name: &str| {
        let mut listed = table.iter().enumerate();
        let found = listed.find_map(|(family, row)| Some((family, row.1.split(' ').position(|own| own == name)?)));
        found.unwrap_or((table.len() - 1, usize::MAX))
    };
    let mut placed: Vec<_> = all.map(|(name, value)| (place(name), (name.to_owned(), value))).collect();
    placed.sort_by_key(|member| member.0);
    let mut families: Vec<_> = table.iter().map(|row| Family { name: row.0, members: Vec::new() }).collect();
    placed.into_iter().for_each(|((family, _), member)| families[family].members.push(member));
    families.extend((!own.is_empty()).then_some(Family { name: "Ours", members: own }));
    families
}

#[test]
fn the_tables_list_every_gem_and_metal_and_nothing_else() {
    fn check<T>(table: &Table, families: &[Family<T>]) {
        let names = |family: &Family<T>| Vec::from_iter(family.members.iter().map(|own| own.0.as_str())).join(" ");
        assert_eq!(Vec::from_iter(families.iter().map(names)), Vec::from_iter(table.iter().map(|row| row.1)));
    }
    check(GEMS, &gems(&Materials::default()));
    check(METALS, &metals(&Materials::default()));
}
