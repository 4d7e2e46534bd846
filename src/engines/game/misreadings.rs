crate::engines::misreading::misreadings! {
    "red-overwrites-direction": RedOverwritesDirection =>
        "It gives the carried pieces the mover's direction on a red square. Carried pieces keep their own directions.",
    "red-no-reverse": RedNoReverse =>
        "It does not reverse the moved pieces on a red square. They go on top in reverse order.",
    "red-reverses-all": RedReversesAll =>
        "It reverses the whole stack on a red square. Only the pieces that moved are reversed; those already there keep their order.",
    "bottom-only": BottomOnly =>
        "It moves only a piece at the bottom of its stack, as in the first New Game. Here every piece moves in its turn.",
    "moves-alone": MovesAlone => "It moves a piece by itself. A piece carries every piece that is above it.",
    "end-of-turn-check": EndOfTurnCheck =>
        "It misses a stack of four that breaks up before the turn is over. The game ends at the very move that makes one.",
    "exactly-four": ExactlyFour | /** It also sees a stack that has fallen back to four. */ ExactlyFourAnywhere =>
        "It ends the game only on a stack of exactly four. A stack can jump to five or six, which ends it too.",
    "blue-no-step": BlueNoStep =>
        "It only turns a piece round at a blue square or the edge. The piece must then step the other way in the same move, if it can.",
    "blue-flips-back": BlueFlipsBack =>
        "It keeps the old direction of a piece that is blocked on both sides. The piece stays, but with the new direction.",
    "blue-flips-carried": BlueFlipsCarried | /** Only if they then move. */ BlueFlipsCarriedIfMoved =>
        "It turns the carried pieces round too at a blue square or the edge. Only the moving piece turns.",
    "blue-then-white": BlueThenWhite =>
        "It treats a red square as white after a piece has turned round. Red reverses the moved pieces then too.",
}
