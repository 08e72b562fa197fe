#include "media/modules/ffmpeg/output/language.h"

#include <libavutil/avstring.h>

/* The codes that FFmpeg's MOV muxer has a number for, and "und" for no language. */
static const char mov_languages[] =
    "und,alb,amh,ara,arm,asm,aym,aze,baq,bel,ben,bul,bur,cat,ces,chi,dan,dut,dzo,eng,epo,est,fin,"
    "fo ,fra,geo,ger,gre,grn,guj,heb,hin,hr ,hun,ice,ind,iri,ita,jav,jpn,kan,kas,kaz,khm,kin,kir,"
    "kor,kur,lao,lat,lav,lit,mac,mal,mar,may,mlg,mlt,mon,nep,nor,nya,ori,orm,pa ,per,pol,por,pus,"
    "que,ron,run,rus,san,sin,slk,slv,smi,snd,som,spa,sr ,sve,swa,tam,tat,tel,tgk,tgl,tha,tib,tir,"
    "tuk,tur,uig,ukr,urd,uzb,vie,wel,yid";

static const struct spelling {
    char iso[4], mov[4];
    bool is_ffmpegs; /* `mov` is its own invention, and not a second code of the standard */
} spellings[] = {
    {"bod", .mov = "tib"}, {"cym", .mov = "wel"}, {"cze", .mov = "ces"}, {"deu", .mov = "ger"},
    {"ell", .mov = "gre"}, {"eus", .mov = "baq"}, {"fas", .mov = "per"}, {"fre", .mov = "fra"},
    {"hye", .mov = "arm"}, {"isl", .mov = "ice"}, {"kat", .mov = "geo"}, {"mkd", .mov = "mac"},
    {"msa", .mov = "may"}, {"mya", .mov = "bur"}, {"nld", .mov = "dut"}, {"nob", .mov = "nor"},
    {"rum", .mov = "ron"}, {"slo", .mov = "slk"}, {"sqi", .mov = "alb"}, {"zho", .mov = "chi"},
    {"fao", "fo ", true},  {"gle", "iri", true},  {"hrv", "hr ", true},  {"pan", "pa ", true},
    {"srp", "sr ", true},  {"swe", "sve", true},
};

int language_respell(AVStream *stream, const struct destination *destination)
{
    const AVDictionaryEntry *tag = av_dict_get(stream->metadata, "language", NULL, 0);
    const bool is_mov = destination->format->id == FORMAT_MOV;
    for (size_t i = 0; tag && i < FF_ARRAY_ELEMS(spellings); i++) {
        const struct spelling *it = &spellings[i];
        if (is_mov ? !strcmp(tag->value, it->iso) : it->is_ffmpegs && !strcmp(tag->value, it->mov))
            return av_dict_set(&stream->metadata, "language", is_mov ? it->mov : it->iso, 0);
    }
    return 0;
}

bool language_is_lost(const AVStream *stream, const struct destination *destination)
{
    const AVDictionaryEntry *tag = av_dict_get(stream->metadata, "language", NULL, 0);
    return tag && destination->format->id == FORMAT_MOV &&
           !av_match_name(tag->value, mov_languages);
}
