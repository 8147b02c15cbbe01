package shaper.cli.control;

/** A reply is a run of {@code frame:u8 length:i32 UTF-8}, which one of the last three frames ends. */
enum Frame {
    /** A piece of standard output. */
    OUTPUT,
    /** One line for standard error. */
    WARNING,
    DONE,
    /** Why the request failed. */
    FAILED,
    /** What is wrong with a value in the request. */
    INVALID
}
