crate::engines::misreading::misreadings! {
    "red-overwrites-direction": RedOverwritesDirection =>
        "On a red square it gives the carried pieces the mover's direction. Carried pieces keep their own directions.",
    "red-no-reverse": RedNoReverse =>
        "It does not reverse the moved pieces on a red square. They go on top in reverse order.",
    "red-reverses-all": RedReversesAll =>
        "On a red square it reverses the whole stack. Only the pieces that moved are reversed; those already there keep their order.",
    "bottom-only": BottomOnly =>
        "It moves only a piece at the bottom of its stack, as in the first New Game. Here every piece moves in its turn.",
    "moves-alone": MovesAlone => "It moves a piece by itself. A piece carries every piece that is above it.",
    "end-of-turn-check": EndOfTurnCheck =>
        "It misses a stack of four that breaks up before the turn is over. The game ends at the very move that makes one.",
    "exactly-four": ExactlyFour | /** It also sees a stack that has fallen back to four. */ ExactlyFourAnywhere =>
        "It ends the game only on a stack of exactly four. A stack can jump to five or six, which ends it too.",
    "blue-no-step": BlueNoStep =>
        "At a blue square or the edge it only turns round. The piece then steps the other way in the same move, if it can.",
    "blue-flips-back": BlueFlipsBack =>
        "When a piece is blocked on both sides, it keeps the old direction. The piece stays, but with the new direction.",
    "blue-flips-carried": BlueFlipsCarried | /** Only if they then move. */ BlueFlipsCarriedIfMoved =>
        "At a blue square or the edge it turns the carried pieces round too. Only the moving piece turns.",
    "blue-then-white": BlueThenWhite =>
        "After turning round, it treats a red square as white. Red reverses the moved pieces then too.",
}
