"""Where this machine keeps the two encoders, downloading them, and loading each model once in a process."""

import logging
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

from classification.engine.model import cache as model_cache
from classification.engine.model import encoder, expert
from classification.engine.model.encoder import Encoder, EncoderUnavailable
from classification.engine.model.expert import Expert
from classification.engine.model.trained import TrainedModel
from classification.engine.policy.definition import TRAINED

logger = logging.getLogger(__name__)


@cache
def trained_model() -> TrainedModel:
    return model_cache.load_trained(load_encoder()[0], trained_folder())


@cache
def load_encoder() -> tuple[Encoder | None, str | None]:
    """The encoder, or why there is none."""
    if settings.ENCODER == "off":
        return None, "SLUICE_ENCODER is off"
    try:
        return model_cache.load_encoder(encoder_folder(), settings.CACHE_FOLDER / "encoder", trained_folder()), None
    except EncoderUnavailable as error:
        return None, str(error)


@cache
def expert_model() -> Expert:
    """The expert. If it cannot be loaded, EncoderUnavailable says why, and the next call tries again."""
    if settings.EXPERT == "off":
        raise EncoderUnavailable("SLUICE_EXPERT is off")
    return expert.load(trained_model(), expert_folder(), trained_folder(), settings.CACHE_FOLDER / "expert")


def download_encoder() -> None:
    """Fetch the small encoder, unless it is here already, is switched off, or the operator named a folder."""
    if not settings.ENCODER:
        _download(encoder.REPOSITORY, encoder.REVISION, (encoder.MODEL_FILE, encoder.TOKENIZER_FILE), encoder_folder())


def download_expert() -> None:
    """Fetch the expert's encoder (440 MB), unless it is here, is switched off, or the operator named a folder."""
    if not settings.EXPERT:
        _download(expert.REPOSITORY, expert.REVISION, (expert.MODEL_FILE, encoder.TOKENIZER_FILE), expert_folder())


def encoder_folder() -> Path:
    return Path(settings.ENCODER or settings.CACHE_FOLDER / "encoder" / encoder.REVISION).expanduser()


def expert_folder() -> Path:
    return Path(settings.EXPERT or settings.CACHE_FOLDER / "expert" / expert.REVISION).expanduser()


def trained_folder() -> Path:
    """The shipped weights, or those that the team trained."""
    folder = Path(settings.TRAINED or TRAINED).expanduser()
    for name in ("adapter.npz", "heads.npz"):
        if not (folder / name).is_file():
            raise ImproperlyConfigured(
                f"SLUICE_TRAINED must be a folder that `make train` wrote: {folder} has no {name}."
            )
    return folder


def _download(repository: str, revision: str, names: Sequence[str], folder: Path) -> None:
    absent = [name for name in names if not (folder / name).exists()]
    if not absent:
        return
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url  # Slow, and needed once.

    try:
        # One try, since a download would go on retrying for 25 s on a machine that is offline.
        get_hf_file_metadata(hf_hub_url(repository, absent[0], revision=revision))
        for name in absent:
            hf_hub_download(repository, name, revision=revision, local_dir=folder)
    except Exception as error:  # Offline, a proxy, a full disk: Sluice runs without the encoder whichever it is.
        logger.warning("Could not download %s: %s", repository, error)
