name: LVQ model report
description: One HTML page on a fit and its data, for a committee to read.
create_dir: false
