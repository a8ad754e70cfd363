"""The studies of `cgp study`, and how CGP's results are shown."""

RUN, ACE = "cgp/run", "cgp/ace"  # systems, as run folders name them
STANDARD, ACE_LAYOUT = "cgp/layout/standard", "cgp/layout/ace"

STUDIES = {
    "constraints": "cgp.studies.multiplexer:CONSTRAINTS",
    "ams": "cgp.studies.multiplexer:AMS",
    "ams-readings": "cgp.studies.multiplexer:AMS_READINGS",
    "acgp": "cgp.studies.multiplexer:ACGP",
    "ace": "cgp.studies.ace:STUDY",
    "size-fair": "cgp.studies.size_fair:STUDY",
}
