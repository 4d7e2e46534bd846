//! `harness man`.

use clap_mangen::Man;

use super::args::{command, common_options};

/// One page, with a section for each command that has options of its own.
pub fn page() -> std::io::Result<String> {
    let (mut page, command) = (Vec::new(), command());
    let main = Man::new(command.clone());
    main.render_title(&mut page)?;
    main.render_name_section(&mut page)?;
    main.render_synopsis_section(&mut page)?;
    main.render_options_section(&mut page)?;
    let shared = common_options();
    let hide_shared = |option: clap::Arg| {
        if shared.iter().any(|one| one.get_id() == option.get_id()) {
            option.hide(true)
        } else {
            option
        }
    };
    for own in command.get_subcommands() {
        let mut section = Vec::new();
        Man::new(own.clone().disable_help_flag(true).mut_args(hide_shared))
            .render_options_section(&mut section)?;
        let section = String::from_utf8_lossy(&section);
        let (_, options) = section.split_once(".SH OPTIONS\n").unwrap_or_default();
        let (name, about) = (
            own.get_name().to_uppercase(),
            own.get_about().unwrap_or_default(),
        );
        page.extend(format!(".SH \"HARNESS {name}\"\n{about}.\n{options}").bytes());
    }
    main.render_extra_section(&mut page)?;
    Ok(String::from_utf8_lossy(&page).into())
}
