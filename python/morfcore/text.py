"""Stored pickles name `SegmentSettings` by this module, so it must stay."""

from morfcore.segmenting.settings import SegmentSettings as SegmentSettings
