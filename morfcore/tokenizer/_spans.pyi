from morfcore.models._segmenter import Segmenter

def find_spans(
    segmenter: Segmenter, text: str, has_utterance_id: bool, line: int
) -> list[tuple[int, int]]: ...
