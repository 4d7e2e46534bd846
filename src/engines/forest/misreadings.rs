crate::engines::misreading::misreadings! {
    "cached-depth": CachedDepth =>
        "It lets a spirit that enters another golem get no deeper than that golem's own spirit did. A golem that landed since can touch that one's exit and open a deeper way, so search again for each spirit.",
    "row-one-fits": RowOneFits
        | /** The arm above the forest is not recorded. */ RowOneFitsUnrecorded
        | /** It is recorded, but no spirit enters it. */ RowOneFitsUnwalked =>
        "It lets a golem stay with its centre on row 1. Its top arm is then outside, so the forest must be cleared.",
    "starts-at-row-zero": StartsAtRowZero =>
        "It clears the forest when a golem comes down right above an arm on row 1. That golem may still roll aside and get in, since it starts wholly above the forest, with its centre on row -1.",
    "never-onto-exit": NeverOntoExit =>
        "It never steps from an exit onto another golem's exit. From an exit, a spirit may enter any cell of a neighbour.",
    "exit-to-exit": ExitToExit =>
        "It steps only onto another golem's exit. From an exit, a spirit may enter any cell of a neighbour.",
    "any-neighbour": AnyNeighbour => "It lets a spirit leave a golem by any cell. It may leave only by the exit.",
    "one-hop": OneHop => "It lets a spirit change golem only once. It may do so any number of times.",
    "no-hop": NoHop => "It keeps each spirit in its own golem. From the exit, a spirit can cross into a neighbour.",
    "east-first": EastFirst => "It tries rolling east before west. The order is fall, west, east.",
    "rotation-swapped": RotationSwapped =>
        "It turns the exit the wrong way. Rolling west turns it anticlockwise, and rolling east clockwise.",
    "no-rotation": NoRotation =>
        "It does not turn the exit. Rolling west turns it anticlockwise, and rolling east clockwise.",
    "shallow-roll": ShallowRoll | /** Of two golems on one cell, the earlier keeps it. */ ShallowRollUnder =>
        "It lets a golem roll when the cell one row down and two columns aside is taken. The side arm ends up there, so it must be free.",
    "row-two-overflows": RowTwoOverflows =>
        "It clears the forest for a centre on row 2. That golem's top arm is on row 1, so it fits.",
    "no-clear": NoClear =>
        "It skips a golem that sticks out and keeps the others. All golems must leave the forest then.",
    "overflow-stays": OverflowStays | /** Its cells above the forest are not recorded. */ OverflowStaysUnrecorded =>
        "It clears the forest but leaves the golem that stuck out in it. That golem leaves too.",
    "no-loop": NoLoop =>
        "It lets no golem fall again after a roll, or roll west after rolling east. After every move, falling comes first again.",
    "east-west-swapped": EastWestSwapped =>
        "It has east and west swapped for the exit. Directions 0, 1, 2 and 3 are north, east, south and west.",
}
