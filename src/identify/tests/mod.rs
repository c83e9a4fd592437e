mod figures;
mod growing;
mod identifying;
mod settling;
mod tori;
