"""The column names by which layouts are recognised. They are compared as `word` spells them."""

import re
from pathlib import Path

SAMPLE_ID = {"sample", "samples", "sampleid", "sampleids", "samplename", "samplenames"}
ANY_ID = SAMPLE_ID | {"", "id", "ids", "name", "index", "run", "unnamed0"}
SUBJECT = {
    host + who + end
    for host in ("", "host")
    for who in ("subject", "patient", "participant", "individual", "donor")
    for end in ("", "id")
}
SURELY_CLASS = {"label", "class"}
CLASS = SURELY_CLASS | {
    *("labels", "classes", "group", "target", "status", "diagnosis"),
    *("outcome", "condition", "studycondition", "disease", "phenotype", "casecontrol"),
}

# First cells that only a microbiome profiler writes.
PROFILER = {"cladename", "otuid", "genefamily", "classification"}
# First cells that say that the rows are features.
FEATURE_ID = PROFILER | {
    *("idref", "compositeelementref", "targetid", "ilmnid", "probe", "probeid", "cpg", "cpgid"),
    *("feature", "features", "featureid", "gene", "genes", "geneid", "genename", "genesymbol"),
    *("pathway", "taxon", "taxa", "taxonomy", "clade", "species", "otu", "asv", "asvid"),
}
HEADINGS = ANY_ID | FEATURE_ID
FEATURE_NAME = re.compile(r"(cg|ens[a-z]*[gt]|z?otu|asv|uniref)_?\d", re.IGNORECASE)

# Columns that describe a feature, and so are neither samples nor classes.
LINEAGE = {"taxonomy", "taxon", "lineage", "consensuslineage"}
ANNOTATION = LINEAGE | {
    *("ncbitaxid", "cladetaxid", "taxid", "taxonomyid", "taxonomylvl", "additionalspecies"),
}
# The same, but only beside feature IDs: elsewhere a feature may be called "length".
FEATURE_DETAIL = {"start", "end", "length", "position", "pos", "chr", "chromosome", "confidence"}

# The value column of one sample's file, as its program names it and as people do.
PROFILER_VALUE = {
    *("relativeabundance", "metaphlananalysis", "metaphlan2analysis", "newestreads"),
}
SAMPLE_VALUE = {"betavalue", "beta", "value", "abundance", "count", "counts"}

EXTENSIONS = re.compile(r"(?<=.)(\.(txt|tsv|csv|tab|tabular|dat|bracken|mpa|gz|bz2|xz))+$")


def word(name: str) -> str:
    """A name without case or punctuation, so that `#Sample ID` is `sample_id`."""
    return re.sub(r"[\W_]", "", name).lower()


def sample_name(path: Path | str) -> str:
    """The ID of the sample that has a file to itself."""
    return EXTENSIONS.sub("", Path(path).name)
