"""Where this machine keeps the encoder, downloading it, and loading it with the trained model once in each process."""

import logging
from functools import cache
from pathlib import Path

from django.conf import settings

from classification.engine.model import cache as model_cache
from classification.engine.model import encoder
from classification.engine.model.encoder import Encoder, EncoderUnavailable
from classification.engine.model.trained import TrainedModel

logger = logging.getLogger(__name__)


@cache
def trained_model() -> TrainedModel:
    return model_cache.load_trained(load_encoder()[0])


@cache
def load_encoder() -> tuple[Encoder | None, str | None]:
    """The encoder, or why there is none."""
    if settings.ENCODER == "off":
        return None, "SLUICE_ENCODER is off"
    try:
        return model_cache.load_encoder(encoder_folder(), settings.CACHE_FOLDER / "encoder"), None
    except EncoderUnavailable as error:
        return None, str(error)


def download_encoder() -> None:
    """Fetch the pinned revision unless it is here already, or the operator named a folder."""
    folder = encoder_folder()
    absent = [name for name in (encoder.MODEL_FILE, encoder.TOKENIZER_FILE) if not (folder / name).exists()]
    if settings.ENCODER or not absent:
        return
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url  # Slow, and needed once.

    try:
        # One try, since a download would go on retrying for 25 s on a machine that is offline.
        get_hf_file_metadata(hf_hub_url(encoder.REPOSITORY, absent[0], revision=encoder.REVISION))
        for name in absent:
            hf_hub_download(encoder.REPOSITORY, name, revision=encoder.REVISION, local_dir=folder)
    except Exception as error:  # Offline, a proxy, a full disk: Sluice runs without the encoder whichever it is.
        logger.warning("Could not download %s: %s", encoder.REPOSITORY, error)


def encoder_folder() -> Path:
    return (
        Path(settings.ENCODER).expanduser()
        if settings.ENCODER
        else settings.CACHE_FOLDER / "encoder" / encoder.REVISION
    )
