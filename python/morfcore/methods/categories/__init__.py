"""Methods that tell prefixes, stems and suffixes apart: schedules over one HMM and its moves."""
